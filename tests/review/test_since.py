"""`litcheck review --since`, which reads git and runs nothing."""

import json
import subprocess

import pytest


@pytest.fixture
def git(tmp_path):
    def run(*arguments, cwd=tmp_path):
        identity = ["-c", "user.name=litcheck", "-c", "user.email=litcheck@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=cwd, check=True, capture_output=True)

    run("init", "-b", "main")
    return run


def test_it_gives_the_review_that_running_gave(changed, litcheck, git):
    git("add", "*.ll")
    git("commit", "-m", "Stale")
    by_running = changed.json()["groups"]
    litcheck("update", ".")
    (changed.folder / "lit.cfg.py").write_text("raise SystemExit('there is no build')")
    (changed.folder / "litcheck.yaml").unlink()
    assert changed.json("--since=HEAD")["groups"] == by_running
    assert changed.review("--since=HEAD").returncode == 1
    git("commit", "-am", "Fresh")
    assert changed.review("--since=HEAD").returncode == 0


def test_a_renamed_test_is_compared_and_a_new_one_is_counted(suite, git):
    suite.write("old.ll", f="opcode")
    (suite.folder / "gone.ll").write_text("; RUN: true\n")
    git("add", ".")
    git("commit", "-m", "Stale")
    git("mv", "old.ll", "naïve.ll")
    git("rm", "gone.ll")
    suite.write("naïve.ll")
    suite.write("new.ll")
    found = suite.json("--since=HEAD")
    assert {change["test"] for group in found["groups"] for change in group["changes"]} == {"naïve.ll", "gone.ll"}
    assert found["skipped"] == {"new": 1}


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--since=nowhere"], "no revision 'nowhere'"), (["--since=HEAD", "--accept=noise"], "be run")]
)
def test_what_cannot_be_done_is_refused(suite, git, flags, cause):
    done = suite.review(*flags)
    assert done.returncode == 2 and cause in done.stderr


BY_HAND = """\
; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,A --implicit-check-not=call
; RUN: llc < %s | FileCheck %s --check-prefix=B
; RUN: %clang_cc1 -verify %s
; CHECK-LABEL: @f(
; CHECK-NEXT: [[X:%[0-9]+]] = add i32 %a, 1
; CHECK-NOT: mul
; CHECK-COUNT-3: store
; A: ret i32 [[X]]
; B: retq
int x = y; // expected-error {{undeclared identifier}}
"""
LOOSENED, CHECKS_LESS = "weakened: a check loosened", "weakened: a RUN line checks less"
MAY_FAIL = "weakened: a RUN line may fail or be passed over"
EDITS = [
    ("; CHECK-NOT: mul\n", "", "weakened: a -NOT check deleted"),
    ("CHECK-NOT: mul", "CHECK-NOT: mul i8", "weakened: a -NOT check moved or narrowed"),
    ("; B: retq", "; COM: B: retq", "weakened: a check deleted"),
    ("CHECK,A", "CHECK", "weakened: a check deleted"),
    ("CHECK-NEXT", "CHECK", LOOSENED),
    ("; B:", "; B-DAG:", LOOSENED),
    ("COUNT-3", "COUNT-2", LOOSENED),
    ("%a, 1", "{{.*}}", LOOSENED),
    (" i32 %a, 1", "", LOOSENED),
    ("%[0-9]+", ".*", LOOSENED),
    ("i32 [[X]]", "i32 [[X:%.*]]", LOOSENED),
    ("undeclared identifier", "undeclared", LOOSENED),
    (" // expected-error {{undeclared identifier}}", "", "weakened: an expected diagnostic deleted"),
    ("; RUN: llc", "; RUNX llc", "weakened: a RUN line removed"),
    ("; RUN: %clang", "; END.\n; RUN: %clang", "weakened: a RUN line removed"),
    ("prefix=B", "prefix=B || true", MAY_FAIL),
    ("| FileCheck %s --check-prefix=B", "| not FileCheck %s --check-prefix=B", MAY_FAIL),
    (" | FileCheck %s --check-prefix=B", "", CHECKS_LESS),
    (" --implicit-check-not=call", "", CHECKS_LESS),
    (" -verify", "", CHECKS_LESS),
    ("; B:", "; XFAIL: *\n; B:", "weakened: XFAIL added"),
    ("; B:", "; UNSUPPORTED: true\n; B:", "weakened: UNSUPPORTED added"),
    ("; B:", "; REQUIRES: asserts\n; B:", "weakened: REQUIRES added"),
    ("; RUN: llc", "; RUN: exit 0\n; RUN: llc", MAY_FAIL),
    ("; RUN: llc", "; RUN: set +o pipefail\n; RUN: llc", MAY_FAIL),
    ("; CHECK-COUNT", "; CHECK: {{.}}\n; CHECK-COUNT", "weakened: a -NOT check moved or narrowed"),
    ("; A: ret", "; A: call void @g\n; A: ret", "weakened: a new check allows what --implicit-check-not forbade"),
    ("llc <", "llc -O0 <", "a RUN line changed"),
    ("%a, 1", "%a, 2", "a hand-written check changed"),
    ("; B: retq", "; B: addl\n; B: retq", None),
    ("; RUN: llc", "; RUN: true\n; RUN: llc", None),
    ("int x", "long x", None),
]


@pytest.fixture
def since(litcheck):
    """The names of the groups that each test is in."""

    def run(revisions, *paths, **options):
        done = litcheck("review", "--json", f"--since={revisions}", *(paths or "."), **options)
        if done.returncode == 2:
            return done.stderr
        found = {}
        for group in json.loads(done.stdout)["groups"]:
            for change in group["changes"]:
                found.setdefault(change["test"], set()).add(group["summary"])
        assert done.returncode == bool(found)
        return found

    return run


def commit(git, path, text, **options):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    git("add", ".", **options)
    git("commit", "-m", "A change", **options)


def test_each_way_to_weaken_a_hand_written_test_is_named(tmp_path, git, since):
    for number in range(len(EDITS)):
        (tmp_path / f"{number}.ll").write_text(BY_HAND)
    commit(git, tmp_path / "lit.local.cfg", "")
    for number, (old, new, _) in enumerate(EDITS):
        assert old in BY_HAND
        (tmp_path / f"{number}.ll").write_text(BY_HAND.replace(old, new, 1))
    (tmp_path / "lit.local.cfg").write_text("config.unsupported = True\n")
    expected = {f"{number}.ll": {name} for number, (_, _, name) in enumerate(EDITS) if name}
    assert since("HEAD") == {**expected, "lit.local.cfg": {"weakened: a configuration may turn tests off"}}


def test_a_generated_check_that_is_loosened_is_named(suite, git, since):
    commit(git, suite.folder / "fresh.ll", suite.fresh)
    (suite.folder / "fresh.ll").write_text(suite.fresh.replace("a0, 41", "{{.*}}", 1))
    assert LOOSENED in since("HEAD")["fresh.ll"]


WEAKER = BY_HAND.replace("CHECK-NEXT", "CHECK")


def test_a_range_is_read_from_its_commits_alone(tmp_path, git, since):
    commit(git, tmp_path / "tests/a.ll", BY_HAND)
    git("checkout", "-b", "topic")
    commit(git, tmp_path / "tests/a.ll", WEAKER)
    git("checkout", "main")
    git("rm", "-r", "tests")
    commit(git, tmp_path / "other", "")
    assert since("main..topic", "tests") == since("main...topic") == {"tests/a.ll": {LOOSENED}}
    assert since("topic..") == {"tests/a.ll": {"weakened: a test deleted"}}
    assert "no such file" in since("main..topic", "nowhere")


def test_a_move_is_followed_whether_or_not_git_was_told(tmp_path, git, since):
    commit(git, tmp_path / "old/a.ll", BY_HAND)
    (tmp_path / "old").rename(tmp_path / "new")
    assert since("HEAD") == {}
    (tmp_path / "new/a.ll").write_text(WEAKER)
    assert since("HEAD", "new") == since("HEAD", "old") == {"new/a.ll": {LOOSENED}}
    git("add", ".")
    assert since("HEAD", "new") == {"new/a.ll": {LOOSENED}}
    (tmp_path / "new/a.ll").rename(tmp_path / "new/a.ll.off")
    assert "moved to where lit may not run it" in str(since("HEAD"))


def test_the_variables_of_a_hook_change_nothing(tmp_path, git, since, monkeypatch):
    commit(git, tmp_path / "tests/a.ll", BY_HAND)
    (tmp_path / "tests/a.ll").write_text(WEAKER)
    monkeypatch.setenv("GIT_DIR", ".git")
    assert since("HEAD", "tests") == {"tests/a.ll": {LOOSENED}}
    (tmp_path / ".git").rename(tmp_path / ".elsewhere")
    monkeypatch.setenv("GIT_DIR", ".elsewhere")
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    assert since("HEAD", "tests") == {"tests/a.ll": {LOOSENED}}


def test_a_submodule_is_compared_with_the_commit_that_was_recorded(tmp_path, git, since):
    inner = tmp_path / "inner"
    git("init", "inner")
    commit(git, inner / "a.ll", BY_HAND, cwd=inner)
    commit(git, tmp_path / "notes", "")
    commit(git, inner / "a.ll", WEAKER, cwd=inner)
    assert since("HEAD") == since("HEAD", "inner/a.ll") == {"inner/a.ll": {LOOSENED}}
    commit(git, tmp_path / "notes", "")
    assert since("HEAD~..HEAD", "inner") == {"inner/a.ll": {LOOSENED}}
    (inner / ".git").rename(tmp_path / ".away")
    assert "not checked out" in since("HEAD~..HEAD")


def test_a_shallow_clone_is_refused_if_it_lacks_the_fork(tmp_path, git, since):
    commit(git, tmp_path / "a.ll", WEAKER)
    git("checkout", "-b", "topic")
    commit(git, tmp_path / "notes", "")
    git("checkout", "main")
    commit(git, tmp_path / "a.ll", BY_HAND)
    git("clone", "--depth=1", "--no-single-branch", "--branch=topic", tmp_path.as_uri(), "clone")
    assert "shallow" in since("origin/main", "clone")
    git("fetch", "--deepen=1", cwd=tmp_path / "clone")
    assert since("origin/main", "clone") == {}


def test_any_edit_to_a_configuration_is_listed(tmp_path, git, since):
    guard = 'if "X86" not in config.targets:\n    config.unsupported = True\n'
    edited = {"always": guard.replace('"X86" not in config.targets', "True"), "comment": f"# Why.\n{guard}"}
    for name in (*edited, "new"):
        (tmp_path / name).mkdir()
    for name in edited:
        (tmp_path / name / "lit.local.cfg").write_text(guard)
    git("add", ".")
    git("commit", "-m", "Before")
    for name, text in {**edited, "new": "config.pipefail = False\n"}.items():
        (tmp_path / name / "lit.local.cfg").write_text(text)
    git("add", ".")
    found = {test: list(groups) for test, groups in since("HEAD").items()}
    assert found == {f"{name}/lit.local.cfg": ["a configuration changed"] for name in ("always", "new")}
