"""Whose program a `FileCheck`, `not`, `count` or `split-file` is. Its name proves nothing."""

import os
import re
import subprocess
import tempfile
from enum import Enum, auto
from pathlib import Path

SHIM_SIGNATURE = "# Written by `litcheck shims`."

_NATIVE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
# A compiled wrapper could pass every question on to the real one, but it would not hold the real one's messages.
_MESSAGES = (b"FILECHECK_OPTS", b"<check-file> not specified")
_RELEASE = re.compile(rb"LLVM version 22\.\d+\.\d+$", re.MULTILINE)
_CHECKS = b"CHECK-LABEL: one\nCHECK: [[V:v.]] w\nCHECK-NOT: UPPER\nCHECK-LABEL: two\nCHECK: [[V]]\n"
_INPUT = b"warning: error: note: remark:\none\n- v1 \t w -\nupper\ntwo\nv1\n"
# The first run passes only if no default has been made stricter. The others fail only if none was relaxed.
_TRIALS = (((), _INPUT, 0), (("--check-prefixes=CHECK,UNUSED",), _INPUT, 2), ((), b"", 2))
_PATIENCE_SECONDS = 10


class Origin(Enum):
    LITCHECK = auto()
    LLVM = auto()
    """An installed FileCheck of the release that litcheck's own follows."""
    OTHER = auto()


def origin_of(path: str) -> Origin:
    real = Path(path).resolve()
    try:
        with real.open("rb") as file:
            start = file.read(256)
        if not os.access(real, os.X_OK):
            return Origin.OTHER
        if SHIM_SIGNATURE.encode() in start and real.name == os.path.basename(path):
            return Origin.LITCHECK
        if os.path.basename(path) == "FileCheck" and start.startswith(_NATIVE) and _is_released_filecheck(real):
            return Origin.LLVM
    except (OSError, subprocess.TimeoutExpired):
        pass
    return Origin.OTHER


def _is_released_filecheck(program: Path) -> bool:
    # What has just been built may be the very thing that the suite tests.
    if any((folder / "CMakeCache.txt").exists() for folder in program.parents[:3]):
        return False
    content = program.read_bytes()
    if not all(message in content for message in _MESSAGES) or not _RELEASE.search(_ask(program, "--version").stdout):
        return False
    with tempfile.NamedTemporaryFile() as checks:
        checks.write(_CHECKS)
        checks.flush()
        return all(_ask(program, checks.name, *flags, given=given).returncode == code for flags, given, code in _TRIALS)


def _ask(program: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name != "FILECHECK_OPTS"}
    return subprocess.run(
        [program, *arguments], input=given, env=environment, capture_output=True, timeout=_PATIENCE_SECONDS
    )
