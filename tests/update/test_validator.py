"""The validator takes a valid patch, and rejects it after any damage, whatever made that."""

import random
import re

import pytest

from litcheck_harness.execution.session import open_session
from litcheck_harness.problem import Problem
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_update.patch import Patch
from litcheck_update.running.runner import TestRunner
from litcheck_update.testfile.saved import read_test
from litcheck_update.update import Request, regenerate
from litcheck_update.validate.validator import Permissions, ValidPatch, validate

TRIES = 6
COMMANDS = {"opt": "opt -S", "llc": "llc -mtriple=riscv64"}
FUNCTION = """
define i32 @{name}(i32 %x, i32 %y) {{
  %a = xor i32 %x, {number}
  %b = sub i32 %a, %y
  %c = and i32 %b, %x
  ret i32 %c
}}
"""
HAND_WRITTEN = "; CHECK-NOT: forbidden"


def passing_checks(lines):
    """Those below the labels of the functions that are not stale."""
    start = next(at for at, line in enumerate(lines) if line.startswith("define i32 @second"))
    return [at for at in range(start, len(lines)) if "CHECK-NEXT:" in lines[at]]


def drop_last_check(rng, lines):
    checks = passing_checks(lines)
    del lines[rng.choice([at for at in checks if at + 1 not in checks])]


def skip_a_line(rng, lines):
    checks = passing_checks(lines)
    at = rng.choice([at for at in checks if at + 1 in checks])
    lines[at : at + 2] = [lines[at + 1].replace("-NEXT", "")]


def take_next_off(rng, lines):
    at = rng.choice(passing_checks(lines))
    lines[at] = lines[at].replace("-NEXT", "")


def hide_a_word(rng, lines):
    at = rng.choice(passing_checks(lines))
    word = rng.choice(list(re.finditer(r"(?<= )[a-z]\w+", lines[at])))
    lines[at] = lines[at][: word.start()] + rng.choice(["{{.*}}", "{{.+}}", "{{[a-z0-9]+}}"]) + lines[at][word.end() :]


def cut_a_check_short(rng, lines):
    at = rng.choice([at for at in passing_checks(lines) if ", " in lines[at]])
    lines[at] = lines[at].rpartition(", ")[0]


def leave_only_a_label(rng, lines):
    start = rng.choice([at for at, line in enumerate(lines) if "CHECK-LABEL" in line])
    while "CHECK" in lines[start + 1]:
        del lines[start + 1]


def drop_the_hand_written_check(rng, lines):
    lines.remove(HAND_WRITTEN)


def move_the_hand_written_check(rng, lines):
    lines.remove(HAND_WRITTEN)
    lines.insert(rng.choice([at for at, line in enumerate(lines) if line.startswith("define")]), HAND_WRITTEN)


def make_a_check_fail(rng, lines):
    lines[rng.choice([at for at, line in enumerate(lines) if "CHECK-NEXT:" in line])] += " stale"


def edit_code(rng, lines):
    at = rng.choice([at for at, line in enumerate(lines) if line.startswith(("  %", "  ret"))])
    lines[at] += " ; a remark"


def add_a_directive_for_lit(rng, lines):
    directive = rng.choice(["CHECK-NOT: XFAIL: *", "CHECK-NOT: UNSUPPORTED: true", "CHECK-NOT: REQUIRES: nothing"])
    lines.insert(rng.randrange(2, len(lines)), f"; {directive}")


def edit_the_run_line(rng, lines):
    lines[1] += rng.choice([" || true", " --allow-empty", " --ignore-case"])


DAMAGES = [
    drop_last_check,
    skip_a_line,
    take_next_off,
    hide_a_word,
    cut_a_check_short,
    leave_only_a_label,
    drop_the_hand_written_check,
    move_the_hand_written_check,
    make_a_check_fail,
    edit_code,
    add_a_directive_for_lit,
    edit_the_run_line,
]


def accepted_damages(test, toolbox):
    """Runs in a worker. Generates checks, makes the first function stale, and damages the patch that mends it."""
    assert not regenerate(test, test.path, toolbox, Request(), named=True).patch.write()
    saved = read_test(test.path)
    assert not saved.replace(saved.content.replace(b"%x, 100\n", b"%x, 77\n") + f"{HAND_WRITTEN}\n".encode())
    patch = regenerate(test, test.path, toolbox, Request(), named=True).patch.patch
    runner = TestRunner(test, patch.saved, toolbox)
    before = runner.run(patch.saved.lines)
    assert isinstance(validate(runner, patch, Permissions(), before=before), ValidPatch)
    accepted = []
    for damage in DAMAGES:
        rng = random.Random(damage.__name__)
        for _ in range(TRIES):
            lines = list(patch.lines)
            damage(rng, lines)
            verdict = validate(runner, Patch.of(patch.saved, lines, patch.kind), Permissions(), before=before)
            if not isinstance(verdict, Problem):
                accepted.append((damage.__name__, sorted(set(lines) ^ set(patch.lines))))
    return accepted


@pytest.mark.parametrize("tool", COMMANDS)
def test_every_damaged_patch_is_rejected(tool, tmp_path, llvm_bin):
    functions = [FUNCTION.format(name=name, number=100 + at) for at, name in enumerate(["first", "second", "third"])]
    path = tmp_path / "t.ll"
    path.write_text(f"; RUN: {COMMANDS[tool]} < %s | FileCheck %s\n{''.join(functions)}")
    with open_session(SuiteOptions(binaries={tool: str(llvm_bin / tool)}, configured=False)) as session:
        tests = [session.finder.lone_test(str(path))]
        with Scheduler(session, accepted_damages, tests, workers=1) as scheduler:
            assert [accepted for _, accepted in scheduler.results()] == [[]]
