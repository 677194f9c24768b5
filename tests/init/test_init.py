import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

# Its comments start with `--`, and anything else that is no function is an error.
TOYC = f"""\
#!{sys.executable}
import sys
for line in open(sys.argv[-1], encoding="utf-8-sig"):
    if line.startswith("def "):
        _, name, _, value = line.split(maxsplit=3)
        print(f"func {{name}}\\n  push {{eval(value)}}\\nend")
    elif line.strip() and not line.startswith("--"):
        sys.exit(f"toyc: cannot read {{line}}")
"""
EXAMPLE = "def three = 1 + 2\ndef six = 2 * 3\n"


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/toyc").write_text(TOYC)
    (tmp_path / "bin/toyc").chmod(0o755)
    (tmp_path / "sums.toy").write_text(EXAMPLE)
    return tmp_path


def files_in(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_from_a_compiler_to_a_commit_that_its_hook_stops(litcheck, toy):
    def shell(command):
        env = {**os.environ, "PRE_COMMIT_HOME": str(toy / ".cache")}
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        return subprocess.run(command, shell=True, cwd=toy, env=env, capture_output=True, text=True)

    commit = "git add bin test .pre* && git -c user.name=litcheck -c user.email=litcheck@example.invalid commit -m Toy"
    shell("git init")
    assert litcheck("init", "--command=bin/toyc", "--example=sums.toy", "--pre-commit").returncode == 0
    assert shell(f"pre-commit install && {commit}").returncode == 0
    (toy / "bin/toyc").write_text(TOYC.replace("push", "load"))
    stopped = shell(commit)
    assert stopped.returncode == 1
    assert "load 3" in stopped.stderr
    assert "push -> load" in litcheck("review", "test").stdout
    assert litcheck("update", "test").returncode == 0
    assert shell(commit).returncode == 0


@pytest.mark.parametrize(
    ("command", "run_line"),
    [
        ("./bin/toyc -O sums.toy", "toyc -O %s"),
        (f"{sys.executable} 'bin/toyc' | cat", f"{sys.executable} %root/../bin/toyc %s | cat"),
    ],
    ids=["program", "script"],
)
def test_the_suite_passes_in_another_checkout(litcheck, toy, tmp_path_factory, command, run_line):
    (toy / "sums.toy").write_bytes(EXAMPLE.replace("\n", "\r\n").encode())
    assert litcheck("init", "--command", command, "--example=sums.toy").returncode == 0
    moved = tmp_path_factory.mktemp("elsewhere")
    for name in ("bin", "test"):
        (toy / name).rename(moved / name)
    text = (moved / "test/sums.toy").read_bytes().decode()
    assert f"-- RUN: {run_line} | FileCheck %s\r\n" in text
    assert "push 6" in text
    assert litcheck("run", moved / "test").returncode == 0


def test_files_that_are_there_stay_and_are_no_tests(litcheck, toy):
    assert litcheck("init", ".", "--command=bin/toyc", "--example=sums.toy").returncode == 0
    assert (toy / "sums.toy").read_text() == EXAMPLE
    done = litcheck("run", ".")
    assert done.returncode == 0
    assert "sums-2.toy (1 of 1)" in done.stdout


def test_the_embedded_llvm_serves_where_there_is_no_other(litcheck, tmp_path):
    (tmp_path / "f.ll").write_text("define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n")
    litcheck("init", "--command=opt -S -passes=instsimplify", "--example=f.ll", env={"PATH": str(tmp_path)})
    assert "; CHECK-NEXT:    ret i8 3\n" in (tmp_path / "test/f.ll").read_text()


@pytest.mark.parametrize("flags", [[], ["--command=bin/toyc"]])
def test_there_is_a_first_test_without_an_example(litcheck, toy, flags):
    assert litcheck("init", *flags).returncode == 0
    assert "PASS: test :: first.test" in litcheck("run", "test").stdout


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--command=no-such-compiler", "--example=sums.toy"], "no-such-compiler"),
        (["--command=bin/toyc", "--example=sums.toy", "--comment=#"], "toyc: cannot read # RUN"),
        (["--command=true", "--example=sums.toy"], "printed nothing"),
        (["--command=bin/toyc", "--example=absent.toy"], "absent.toy: error: "),
    ],
)
def test_a_failure_leaves_nothing_behind(litcheck, toy, flags, complaint):
    before = files_in(toy)
    done = litcheck("init", "a/b", "--pre-commit", *flags)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert files_in(toy) == before


def test_suites_that_exist_are_named_and_left_alone(litcheck, tmp_path):
    names = "unit/lit.cfg.py test/lit.cfg.py test/lit.site.cfg.py.in out/CMakeCache.txt out/test/lit.site.cfg.py"
    for name in [*names.split(), "unit/sub/a.test", ".pre-commit-config.yaml"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    before = files_in(tmp_path)
    shown = litcheck("init", "--pre-commit").stdout
    assert "litcheck run --build-dir=out test\n" in shown
    assert "litcheck run unit\n" in shown
    (repository,) = yaml.safe_load(shown.partition("`repos`:")[2])
    assert repository["hooks"][1]["entry"] == "litcheck run --build-dir=out test unit"
    assert "litcheck run ..\n" in litcheck("init", cwd=tmp_path / "unit/sub").stdout
    assert litcheck("init", "unit", "--command=cat").returncode == 2
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("command", ["run", "lint"])
def test_a_folder_without_tests_points_to_suffixes(litcheck, toy, command):
    assert "set `suffixes` in a litcheck.yaml" in litcheck(command, ".").stderr
    (toy / "litcheck.yaml").write_text("suffixes: [.tiny]\n")
    assert "the suite's `suffixes` (.tiny)" in litcheck(command, ".").stderr


def test_a_test_without_checks_points_to_update(litcheck, tmp_path):
    (tmp_path / "new.test").write_text("RUN: echo a | FileCheck %s\n")
    assert "generate them: litcheck update new.test\n" in litcheck("run", "new.test").stdout
