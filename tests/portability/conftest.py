"""These tests need no LLVM and no shell, and hold on every system. On Linux they take the path of macOS."""

import os
import sys
import textwrap

import pytest

from litcheck_harness.system.current import PORTABLE_VARIABLE, host

# What macOS lacks is taken away, and so is `fork`, which is not safe there.
AS_ON_MACOS = """\
import fcntl, os, sys
for name in "fork forkpty memfd_create pidfd_open pipe2 sched_getaffinity waitid O_PATH".split():
    vars(os).pop(name, None)
for name in "F_SETSIG F_SETPIPE_SZ".split():
    vars(fcntl).pop(name, None)

def refuse(event, arguments):
    if event == "ctypes.dlsym" and arguments[1] in ("prctl", "ptrace", "syscall"):
        raise AttributeError(arguments[1])
    if event in ("open", "os.listdir") and str(arguments[0]).startswith("/proc"):
        if "psutil" not in sys._getframe(1).f_code.co_filename:
            raise FileNotFoundError(arguments[0])

sys.addaudithook(refuse)
"""


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")
    (folder / "sitecustomize.py").write_text(AS_ON_MACOS)
    return folder


@pytest.fixture(autouse=True)
def _portable_path(monkeypatch, simulation):
    if sys.platform == "linux":
        monkeypatch.setenv(PORTABLE_VARIABLE, "1")
        monkeypatch.setenv("PYTHONPATH", str(simulation), prepend=os.pathsep)


@pytest.fixture
def lit():
    """The command for stock lit, whose workers are spawned on macOS too."""
    start = "import multiprocessing, lit.main; multiprocessing.set_start_method('spawn'); lit.main.main()"
    return [sys.executable, "-c", start]


@pytest.fixture
def write(tmp_path):
    """Writes files below `tmp_path`, with LF on every system."""

    def write_files(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(textwrap.dedent(text).encode())

    return write_files


@pytest.fixture
def program(tmp_path):
    """Makes `bin/NAME`, or `bin/NAME.exe`, which runs Python with these arguments."""

    def make(name, *arguments, folder="bin"):
        file_name, content = host.launcher(name, [sys.executable, "-E", *map(str, arguments)], {})
        path = tmp_path / folder / file_name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755)
        return path

    return make
