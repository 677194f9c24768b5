import os
import re
import shlex
import subprocess
import tempfile

import pytest

from litcheck_harness.llvm.embedded import Unavailable, load
from litcheck_harness.system.launch import Launch
from litcheck_harness.system.linux.forks import fork


@pytest.fixture(scope="session")
def embedded():
    """Runs an embedded tool as a worker does, which saves loading LLVM for each test. Its output is a pipe."""
    llvm = load()
    if isinstance(llvm, Unavailable):
        pytest.skip(llvm.reason)

    def run(tool, arguments, folder, text=b""):
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
            os.pwrite(stdin.fileno(), text, 0)
            reader, writer = os.pipe()
            launch = Launch(tool, [tool], str(folder), dict(os.environ), stdin.fileno(), writer, stderr.fileno())
            child = fork(launch, lambda: llvm.main(tool, arguments, lambda _: None))
            os.close(writer)
            with open(reader, "rb") as stdout:
                output = stdout.read()
            status = child.wait()
            stderr.seek(0)
            return subprocess.CompletedProcess(arguments, status, output, stderr.read())

    return run


@pytest.fixture
def both(embedded, llvm_bin, tmp_path):
    """What the embedded tool and the real one each make of a command, in folders of their own."""

    def real(tool, arguments, folder, text):
        return subprocess.run(
            [tool, *arguments], executable=llvm_bin / tool, cwd=folder, input=text, capture_output=True
        )

    def outcome(run, command, text):
        folder = tmp_path / str(len(os.listdir(tmp_path)))
        folder.mkdir()
        (folder / "sample.ll").write_bytes(text)
        tool, *arguments = shlex.split(command)
        done = run(tool, arguments, folder, text)
        output = re.sub(rb"220\d\d +# Backend version", b"", done.stdout)
        return done.returncode, output, done.stderr, {path.name: path.read_bytes() for path in folder.iterdir()}

    return lambda command, text: (outcome(embedded, command, text), outcome(real, command, text))
