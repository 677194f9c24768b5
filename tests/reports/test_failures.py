"""What is said about a hand-written test, and about one that fails before its checks."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

OUTPUT = "first\n%a = load i32\nfiller\n%b = add nsw i32 %a, 3\nlast\n"


def explanation(shown):
    return textwrap.dedent(shown[shown.index("\n  suite/") + 1 : shown.index("  reproduce: ")])


@pytest.mark.parametrize(
    ("checks", "wanted"),
    [
        (
            "CHECK: [[A:%.*]] = load\nCHECK: add i32 [[A]], 3",
            """\
            suite/a.test:3: CHECK: expected string not found in input
              3 - add i32 %a, 3
              the nearest output:
              2   %a = load i32
              3   filler
              4 + %b = add nsw i32 %a, 3
              5   last
            """,
        ),
        (
            "CHECK: load\nCHECK-NEXT: add",
            """\
            suite/a.test:3: CHECK-NEXT: is not on the line after the previous match
              3 - add
              found on line 4 of the output, and the previous match on 2:
              1   first
              2   %a = load i32
              3 + filler
              4   %b = add nsw i32 %a, 3
              5   last
            """,
        ),
        (
            "CHECK-NOT: first",
            """\
            suite/a.test:2: CHECK-NOT: excluded string found in input
              2 - first
              found in the output:
              1 + first
              2   %a = load i32
              3   filler
            """,
        ),
        (
            "CHECK: last\nCHECK-NEXT: more",
            """\
            suite/a.test:3: CHECK-NEXT: expected string not found in input
              3 - more
              the output ends before it:
              4   %b = add nsw i32 %a, 3
              5   last
            """,
        ),
        ("CHECK: [[B]]", "suite/a.test:2: CHECK: undefined variable: B\n  2 - [[B]]\n"),
        ("\nCHECK: {{open", "suite/a.test:3: found start of regex string with no end '}}'\n"),
        (
            "CHEK: first",
            "suite/a.test:1: no check strings found with prefix 'CHECK:'\n"
            "  write them by hand, or generate them: litcheck update suite/a.test\n",
        ),
    ],
)
def test_the_check_is_shown_with_the_nearest_output(litcheck, suite, checks, wanted):
    shown = litcheck("run", suite({"a.test": f"RUN: FileCheck %s < %S/output\n{checks}", "output": OUTPUT})).stdout
    assert explanation(shown) == textwrap.dedent(wanted)
    assert "accept:    litcheck update" not in shown


def test_the_filecheck_of_llvm_is_explained_alike(litcheck, suite, fresh_and_stale, llvm_bin):
    folder = suite({"stale.ll": fresh_and_stale["stale.ll"]})
    theirs = litcheck("run", "--filecheck=suite", "--path", llvm_bin, folder).stdout
    assert "FileCheck: the suite's" in theirs
    assert explanation(theirs) == explanation(litcheck("run", folder).stdout)


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        ("RUN: sh -c 'kill -SEGV $$' | FileCheck %s\nCHECK: x", ":1: sh was killed by signal 11 (Segmentation fault)"),
        ("RUN: true\nRUN: not true", ":2: true did not end as `not` expects"),
        ("RUN: echo x | not FileCheck %s\nCHECK: x", ":1: FileCheck did not end as `not` expects"),
        ("RUN: true | FileCheck %s\nCHECK: x", "'<stdin>' is empty"),
        ("RUN: echo x y | FileCheck %s --implicit-check-not=y\nCHECK: x", ":1: IMPLICIT-CHECK-NOT: excluded string"),
        ("RUN: no-such-tool", ":1: 'no-such-tool': command not found"),
        ("RUN: echo a > %t\nRUN: echo b | diff - %t", ":2: diff exited with status 1"),
        ("XFAIL: *\nRUN: true", "a.test: the test passed, but is marked as an expected failure"),
        ("nothing", "a.test: Test has no 'RUN:' line"),
    ],
)
def test_other_failures_say_what_failed(litcheck, suite, script, wanted):
    assert wanted in explanation(litcheck("run", suite({"a.test": script})).stdout)


def test_a_broken_tool_is_no_change_to_accept(litcheck, suite, fresh_and_stale):
    shown = litcheck("run", suite({"a.ll": fresh_and_stale["stale.ll"].replace("=dce", "=absent")})).stdout
    assert "[GFX8] @twice differs" in shown
    assert "suite/a.ll:4: [GFX9] opt exited with status 1" in shown
    assert "unknown pass name 'absent'" in shown
    assert "accept:" not in shown


def test_a_failure_names_its_prefix_beside_its_processor(litcheck, suite, fresh_and_stale):
    files = {"litcheck.yaml": "llvm: embedded", "a.ll": fresh_and_stale["stale.ll"]}
    assert "suite/a.ll:14: [GFX8 (fiji)] @twice differs" in litcheck("run", suite(files)).stdout


def test_an_error_of_several_targets_is_told_once(litcheck, suite, fresh_and_stale):
    files = {"litcheck.yaml": "llvm: embedded", "a.ll": fresh_and_stale["fresh.ll"].replace("=instcombine", "=absent")}
    shown = explanation(litcheck("run", suite(files)).stdout)
    assert shown.startswith("suite/a.ll:2: [GFX7 (hawaii), GFX8 (fiji)] opt exited with status 1")
    assert shown.count("unknown pass name") == 1


def paste(shown, label, folder):
    (command,) = (line.removeprefix(f"  {label}:") for line in shown.splitlines() if line.startswith(f"  {label}:"))
    env = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    return subprocess.run(["bash", "-c", command], cwd=folder, env=env, input="", capture_output=True, text=True)


@pytest.mark.parametrize("name", ["it's $HOME; é.test", "-j.test", "new\nline\x1b.test"])
def test_the_command_reproduces_the_failure(litcheck, suite, tmp_path, name):
    folder = tmp_path / suite({name: "RUN: false", "other.test": "RUN: true"})
    again = paste(litcheck("run", ".", cwd=folder).stdout, "reproduce", folder)
    assert again.returncode == 1
    assert "-- Testing: 1 tests" in again.stdout


@pytest.mark.parametrize(
    "script",
    [
        "RUN: opt -S -passes=verify < %s 2>&1 | FileCheck %s",
        "RUN: cat %s | opt -S -passes=verify | FileCheck %s",
        "RUN: cd %S\n; RUN: env A=b opt -S a.ll > %t",
    ],
)
def test_a_tool_that_failed_is_shown_with_its_input(litcheck, suite, tmp_path, script):
    shown = litcheck("run", suite({"a.ll": f"; {script}\n; CHECK: x\nnonsense\n"})).stdout
    assert "expected top-level entity" in paste(shown.replace("    $ ", "  tool:"), "tool", tmp_path).stderr


def test_the_command_accepts_the_change(litcheck, suite, fresh_and_stale, tmp_path):
    folder = suite({"it's stale.ll": fresh_and_stale["stale.ll"]})
    assert paste(litcheck("run", folder).stdout, "accept", tmp_path).returncode == 0
    assert litcheck("run", folder).returncode == 0


def test_both_commands_work_under_a_site_configuration(litcheck, suite, fresh_and_stale, tmp_path):
    suite({"a.ll": fresh_and_stale["stale.ll"].replace("RUN: opt", "RUN: %built")})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/lit.site.cfg.py").write_text(
        "import lit.formats\nconfig.name = 's'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n"
        f"config.test_source_root = {str(tmp_path / 'suite')!r}\nconfig.substitutions.append(('%built', 'opt'))"
    )
    shown = litcheck("run", "out").stdout
    assert "@twice differs" in paste(shown, "reproduce", tmp_path).stdout
    accepted = paste(shown, "accept", tmp_path)
    assert accepted.returncode == 0, accepted.stderr
    assert paste(shown, "reproduce", tmp_path).returncode == 0


def test_accept_is_not_offered_where_the_update_would_refuse(litcheck, suite, fresh_and_stale):
    folder = suite({"a.ll": fresh_and_stale["stale.ll"].replace("  ret i32 %y\n", "; GFX9-NOT: }\n  ret i32 %y\n", 1)})
    path = Path(folder, "a.ll")
    shown = litcheck("run", folder).stdout
    assert "@twice differs" in shown
    assert "accept:" not in shown
    assert litcheck("update", path).returncode == 1


def test_no_more_updates_are_tried_than_failures_shown_in_full(litcheck, suite, fresh_and_stale, tmp_path):
    folder = suite({f"{number}.ll": fresh_and_stale["stale.ll"] for number in range(6)})
    shown = litcheck("run", "-v", "-j1", folder).stdout
    assert (shown.count("  accept:  "), shown.count("  review:    litcheck review suite/")) == (5, 1)
    assert (tmp_path / folder / "0.ll").read_text() == fresh_and_stale["stale.ll"]
