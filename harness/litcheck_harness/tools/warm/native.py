"""Starts the user's own binary as a server, by preloading a library that stops it before `main`."""

import mmap
import os
import stat
import struct
import subprocess
from typing import BinaryIO

from litcheck_harness.system.launch import Launch
from litcheck_harness.tools.warm.connection import Server
from litcheck_harness.tools.warm.kinds import MAX_NATIVE_ARGUMENTS, Unfit
from litcheck_harness.tools.warm.preload import open_library

_PT_INTERP = 3


def open_native_server(launch: Launch) -> Server:
    """Raises Unfit."""
    with open(launch.executable, "rb") as binary:
        architecture = _architecture(binary)
        _require_interceptable(binary)
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    with open(reader, "rb", buffering=0) as output, open(writer, "wb"), open_library() as library:
        if architecture != _architecture(library):
            raise Unfit("it is built for another architecture than the C compiler's")

        def start(connection: int) -> "subprocess.Popen[bytes]":
            # By descriptor, since LD_PRELOAD has no way to quote a space in a path.
            preload = {
                "LD_PRELOAD": f"/proc/self/fd/{library.fileno()}",
                "LITCHECK_SERVER": f"{connection} {library.fileno()}",
            }
            return subprocess.Popen(
                # Each command's arguments take the place of these, where a runtime may have noted their address.
                [launch.argv[0], *[""] * (MAX_NATIVE_ARGUMENTS - 1)],
                executable=launch.executable,
                cwd=launch.cwd,
                env={**launch.env, **preload},
                stdin=subprocess.DEVNULL,
                stdout=writer,
                stderr=writer,
                pass_fds=(connection, library.fileno()),
            )

        server = Server(launch.argv[0], start)
        if reason := _unforkable(server.pid, wrote=bool(output.read(1))):
            server.close()
            raise Unfit(reason)
    return server


def _architecture(elf: BinaryIO) -> bytes:
    header = os.pread(elf.fileno(), 20, 0)
    return header[4:6] + header[18:20]


def _require_interceptable(binary: BinaryIO) -> None:
    """A program that the library failed to stop would really run, with arguments that nobody asked for."""
    if os.fstat(binary.fileno()).st_mode & (stat.S_ISUID | stat.S_ISGID):
        raise Unfit("it changes its user or group")
    with mmap.mmap(binary.fileno(), 0, access=mmap.ACCESS_READ) as image:
        try:
            table, entry_size, entries = struct.unpack_from(
                "=Q14xHH" if image[4] == 2 else "=I10xHH", image, 24 + 4 * image[4]
            )
            segments = {struct.unpack_from("=I", image, table + n * entry_size)[0] for n in range(entries)}
        except (struct.error, IndexError, OverflowError):
            raise Unfit("it is a damaged executable") from None
        if _PT_INTERP not in segments:
            raise Unfit("it is linked statically")
        if image.find(b"\0__libc_start_main\0") < 0:
            raise Unfit("it does not start through the C library")


def _unforkable(pid: int, wrote: bool) -> str | None:
    if len(os.listdir(f"/proc/{pid}/task")) > 1:
        return "it starts threads before main"
    if len(os.listdir(f"/proc/{pid}/fd")) > len(("stdin", "stdout", "stderr", "connection")):
        return "it opens files before main"
    return "it writes output before main" if wrote else None
