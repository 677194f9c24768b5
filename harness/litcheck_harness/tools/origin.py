"""Whose program a `FileCheck`, `not`, `count` or `split-file` is. Its name proves nothing."""

import os
import re
import subprocess
import tempfile
from enum import Enum, auto
from pathlib import Path

from litcheck_harness.system.current import host
from litcheck_harness.system.launchers import is_launcher

_NATIVE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")
# A compiled wrapper could pass every question on to the real one, but it would not hold the real one's messages.
_MESSAGES = (b"FILECHECK_OPTS", b"<check-file> not specified")
_RELEASE = re.compile(rb"LLVM version 22\.\d+\.\d+\r?$", re.MULTILINE)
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
        if not host.is_program(real):
            return Origin.OTHER
        if is_launcher(str(real)) and os.path.normcase(real.name) == os.path.normcase(os.path.basename(path)):
            return Origin.LITCHECK
        if host.program_name(path) == "FileCheck" and start.startswith(_NATIVE) and _is_released_filecheck(real):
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
    with tempfile.TemporaryDirectory() as folder:
        checks = Path(folder, "checks")
        checks.write_bytes(_CHECKS)
        return all(_ask(program, str(checks), *flags, given=given).returncode == code for flags, given, code in _TRIALS)


def _ask(program: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name != "FILECHECK_OPTS"}
    return subprocess.run(
        [program, *arguments], input=given, env=environment, capture_output=True, timeout=_PATIENCE_SECONDS
    )
