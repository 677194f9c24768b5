import json

import pytest

STRAY = """\
; RUN: cat %s.out | FileCheck %s
define void @f() {
; CHECK: store
; CHECK-NXET: ret
}
define void @g() {
}
"""
OUTPUT = "define void @f() {\n  ret void\n}\ndefine void @g() {\n  store i8 0, ptr null\n  ret void\n}\n"


@pytest.fixture
def suite(tmp_path):
    def add(name, text=STRAY):
        (tmp_path / "tests").mkdir(exist_ok=True)
        (tmp_path / "tests" / name).write_text(text)
        (tmp_path / "tests" / f"{name}.out").write_text(OUTPUT)

    add("old.ll")
    return add


@pytest.mark.parametrize("command", ["lint", "audit"])
def test_only_new_findings_fail(litcheck, suite, tmp_path, command):
    assert litcheck(command, "tests").returncode == 1
    assert litcheck(command, "--baseline=known.json", "--update-baseline", "tests").returncode == 0
    suite("old.ll", "; Lines may move.\n" + STRAY)
    done = litcheck(command, "--baseline=../known.json", ".", cwd=tmp_path / "tests")
    assert (done.returncode, "1 known finding left out" in done.stdout) == (0, True)
    suite("new.ll")
    done = litcheck(command, "--baseline=known.json", "tests")
    assert (done.returncode, "new.ll:" in done.stdout, "old.ll:" in done.stdout) == (1, True, False)


def test_a_second_finding_like_a_known_one_is_new(litcheck, suite):
    litcheck("lint", "--baseline=known.json", "--update-baseline", "tests")
    suite("old.ll", STRAY + "; CHECK-NXET: ret\n")
    assert litcheck("lint", "--baseline=known.json", "tests").returncode == 1
    suite("old.ll", STRAY.replace("NXET", "NEXT"))
    assert "1 more are gone" in litcheck("lint", "--baseline=known.json", "tests").stdout


def test_an_update_keeps_what_it_did_not_look_at(litcheck, suite, tmp_path):
    suite("other.ll")
    suite("deleted.ll")
    for command in ("audit", "lint"):
        litcheck(command, "--baseline=known.json", "--update-baseline", "tests")
    (tmp_path / "tests/deleted.ll").unlink()
    suite("old.ll", STRAY.replace("NXET", "NEXT"))
    litcheck("lint", "--baseline=known.json", "--update-baseline", "tests/old.ll")
    known = json.loads((tmp_path / "known.json").read_text())
    assert (list(known["lint"]), len(known["audit"])) == (["tests/other.ll"], 3)


@pytest.mark.parametrize("content", [STRAY, "[]", '{"format": 2}', '{"format": 1, "lint": {"a": 1}}'])
def test_another_file_is_never_taken_for_a_baseline(litcheck, suite, tmp_path, content):
    (tmp_path / "known").write_text(content)
    done = litcheck("lint", "--baseline=known", "--update-baseline", "tests")
    assert (done.returncode, "not a baseline" in done.stderr) == (2, True)
    assert (tmp_path / "known").read_text() == content
