"""`litcheck shims`, and the utilities that it writes, beside LLVM's."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def shims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space") / "bin"
    subprocess.run([sys.executable, "-m", "litcheck", "shims", folder], check=True)
    return folder


def shell(command, tools, folder):
    """The status, the output and the files left behind."""
    folder.mkdir()
    env = {"PATH": f"{tools}{os.pathsep}{os.defpath}"}
    done = subprocess.run(["bash", "-c", command], cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True)
    files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return done.returncode, done.stdout, done.stderr, files


COMMANDS = {
    "echo 'CHECK: a' > c; echo a | FileCheck c": 0,
    "echo 'CHECK: a' > c; echo b | not FileCheck c": 0,
    "printf 'a\\nb\\nc' | count 2": 0,
    "echo | count 0": 1,
    "count 1x": 2,
    "count": 2,
    "not": 1,
    "not true": 1,
    "not not true": 0,
    "not absent": 1,
    "not ./absent": 1,
    "not sh -c 'exit 127'": 1,
    "not sh -c 'kill -TERM $$'": 1,
    "not --crash false": 1,
    "not --crash sh -c 'echo $LLVM_DISABLE_CRASH_REPORT; kill -KILL $$'": 0,
    "not sh -c 'echo [$LC_CTYPE]; false'": 0,
    "LC_CTYPE=C.UTF-8 not sh -c 'echo [$LC_CTYPE]; false'": 0,
    "printf 'x\\n#--- a\\n1\\n\\n//--- b/c\\n2\\r\\n;--- e\\n#--- f\\nend' | split-file - out": 0,
    "printf 'x\\r\\n#--- a\\r\\n1\\r\\n\\r\\n//--- b\\r\\n2\\r\\n' | split-file --leading-lines - out": 0,
    "printf '#--- a\\n1\\0\\n#--- b\\n' | split-file - out": 0,
    "touch out; printf '#--- a\\n1\\n' | split-file - out": 0,
    "mkdir out; touch out/old; printf '#--- a\\n1\\n' | split-file - out": 0,
    "printf '#--- a\\n#--- a\\n#--- \\n#--- c \\n' > in; split-file in out": 1,
    "echo text > in; split-file in out": 1,
    "split-file absent out": 1,
    "split-file": 1,
}


@pytest.mark.parametrize("command", COMMANDS)
def test_same_as_llvm(command, shims, llvm_bin, tmp_path):
    ours = shell(command, shims, tmp_path / "ours")
    assert ours[0] == COMMANDS[command]
    assert ours == shell(command, llvm_bin, tmp_path / "theirs")


@pytest.mark.parametrize("kind", ["test", "analyze_test", "llc_test", "mir_test"])
def test_update_scripts_run_directly_and_under_python(shims, kind):
    script = shims / f"update_{kind}_checks.py"
    for command in ([script], [os.path.realpath(sys.executable), script]):
        assert script.name in subprocess.check_output([*command, "--help"], text=True)


def test_a_shim_needs_only_the_command_line(shims, tmp_path):
    (tmp_path / "litcheck.py").write_text("raise SystemExit('the working folder was searched')")
    (tmp_path / "t.test").write_text("RUN: echo a | FileCheck %s\nCHECK: a\n")
    bare_python = [os.path.realpath(sys.executable), "-I", "-S"]
    for command in ([shims / "litcheck-lit"], [*bare_python, shims / "litcheck-lit"]):
        assert "Passed: 1" in subprocess.check_output([*command, "-sv", "t.test"], cwd=tmp_path, text=True)
    for shim in shims.iterdir():
        assert "litcheck_" not in shim.read_text().replace(sys.executable, "")


def test_an_unknown_shim_is_refused(litcheck):
    done = litcheck("shim", "grep")
    assert done.returncode == 2 and "FileCheck" in done.stderr


def test_shims_replace_themselves_and_nothing_else(litcheck, tmp_path):
    assert litcheck("shims", "bin").returncode == 0
    assert litcheck("shims", "bin").returncode == 0
    (tmp_path / "bin/FileCheck").write_text("the real one")
    refused = litcheck("shims", "bin")
    assert refused.returncode == 2
    assert "bin/FileCheck: error: exists and is not a litcheck shim" in refused.stderr
    assert (tmp_path / "bin/FileCheck").read_text() == "the real one"


def test_a_folder_that_cannot_be_made(litcheck, tmp_path):
    (tmp_path / "file").touch()
    done = litcheck("shims", "file/bin")
    assert (done.returncode, done.stderr) == (2, "file/bin: error: Not a directory\n")
