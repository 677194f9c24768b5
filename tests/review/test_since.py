"""`litcheck review --since`, which reads git and runs nothing."""

import subprocess

import pytest


@pytest.fixture
def git(tmp_path):
    def run(*arguments):
        identity = ["-c", "user.name=litcheck", "-c", "user.email=litcheck@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    run("init")
    return run


def test_it_gives_the_review_that_running_gave(changed, litcheck, git):
    git("add", ".")
    git("commit", "-m", "Stale")
    by_running = changed.json()["groups"]
    litcheck("update", ".")
    (changed.folder / "lit.cfg.py").write_text("raise SystemExit('there is no build')")
    (changed.folder / "litcheck.yaml").unlink()
    assert changed.json("--since=HEAD")["groups"] == by_running
    assert changed.review("--since=HEAD").returncode == 1
    git("commit", "-am", "Fresh")
    assert changed.review("--since=HEAD").returncode == 0


def test_a_renamed_test_is_compared_and_new_and_deleted_ones_are_counted(suite, git):
    suite.write("old.ll", f="opcode")
    (suite.folder / "gone.ll").write_text(suite.fresh.partition("define")[0])
    git("add", ".")
    git("commit", "-m", "Stale")
    git("mv", "old.ll", "naïve.ll")
    git("rm", "gone.ll")
    suite.write("naïve.ll")
    suite.write("new.ll")
    found = suite.json("--since=HEAD")
    assert [change["test"] for group in found["groups"] for change in group["changes"]] == ["naïve.ll"]
    assert found["skipped"] == {"new": 1, "deleted": 1}


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--since=nowhere"], "no revision 'nowhere'"), (["--since=HEAD", "--accept=noise"], "be run")]
)
def test_what_cannot_be_done_is_refused(suite, git, flags, cause):
    done = suite.review(*flags)
    assert done.returncode == 2 and cause in done.stderr
