"""Builds `preload.c` on first use, and keeps the result in the user's cache."""

import os
import shutil
import subprocess
import tempfile
import zlib
from contextlib import ExitStack, suppress
from typing import BinaryIO

from litcheck_harness.system.current import host
from litcheck_harness.system.linux import require_linux
from litcheck_harness.tools.warm.policy import Unfit

require_linux()

_SOURCE = os.path.join(os.path.dirname(__file__), "preload.c")
_CHECKSUM_BYTES = 4


def open_library() -> BinaryIO:
    """Raises Unfit."""
    c_library = _gnu_c_library()
    if c_library is None:
        raise Unfit("warm starts of a native tool need Linux with the GNU C library")
    with open(_SOURCE, "rb") as source:
        # A home folder may be shared by machines of several kinds.
        version = zlib.crc32(source.read() + f"{os.uname().machine} {c_library}".encode())
    cache = host.cache_folder()
    path = os.path.join(cache, f"preload-{version:08x}.so")
    if cached := _open_if_whole(path):
        return cached
    with suppress(OSError):
        os.makedirs(cache, exist_ok=True)
    is_cached = os.access(cache, os.W_OK)
    with tempfile.TemporaryDirectory(dir=cache if is_cached else None) as folder:
        built = os.path.join(folder, "preload.so")
        _compile(built)
        with open(built, "r+b") as library:
            library.write(_checksum(library.read()))
        opened = open(built, "rb")  # noqa: SIM115 - the caller closes it
        if is_cached:
            with suppress(OSError):
                os.replace(built, path)
        return opened


def _open_if_whole(path: str) -> BinaryIO | None:
    """A crash or a full disk can leave a file empty or cut short, so the library ends in its checksum."""
    with suppress(OSError), ExitStack() as unless_whole:
        library = unless_whole.enter_context(open(path, "rb"))
        content = library.read()
        if content.startswith(b"\x7fELF") and content[-_CHECKSUM_BYTES:] == _checksum(content[:-_CHECKSUM_BYTES]):
            unless_whole.pop_all()
            return library
    return None


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def _gnu_c_library() -> str | None:
    try:
        return os.confstr("CS_GNU_LIBC_VERSION")
    except (AttributeError, ValueError, OSError):
        return None


def _compile(output: str) -> None:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise Unfit("warm starts of a native tool need a C compiler, and no cc, gcc or clang is on PATH")
    command = [compiler, "-O1", "-shared", "-fPIC", "-Wl,-z,initfirst,-z,now", _SOURCE, "-o", output, "-ldl"]
    if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode:
        raise Unfit(f"{compiler} could not build {_SOURCE}")
