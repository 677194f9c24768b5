import os
import subprocess

import pytest

from litcheck_harness.builtin_programs import filecheck as utility
from litcheck_harness.builtin_programs.call import Call, Reply


def _bytes(text):
    return text.encode() if isinstance(text, str) else text


@pytest.fixture
def filecheck(tmp_path):
    """Runs FileCheck as a RUN line does, on a check file named `checks`."""

    def run(checks, text, *flags, env=None):
        (tmp_path / "checks").write_bytes(_bytes(checks))
        return utility.run(Call(["FileCheck", "checks", *flags], str(tmp_path), env or {}, lambda: _bytes(text)))

    return run


@pytest.fixture
def agreed(filecheck, llvm_bin, tmp_path):
    """As `filecheck`, once LLVM's has given the same status and bytes."""

    def run(checks, text, *flags, env=None):
        ours = filecheck(checks, text, *flags, env=env)
        done = subprocess.run(
            ["FileCheck", "checks", *flags],
            executable=llvm_bin / "FileCheck",
            cwd=tmp_path,
            env={"PATH": os.defpath, **(env or {})},
            input=_bytes(text),
            capture_output=True,
        )
        assert ours == Reply(done.returncode, done.stdout, done.stderr)
        return ours

    return run
