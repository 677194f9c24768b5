"""Annotations for GitHub Actions."""

import re

from litcheck_harness.reports.annotations import Annotation

ACTIONS = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": ""}


def test_the_file_is_named_from_the_root_of_the_checkout(tmp_path):
    annotation = Annotation(str(tmp_path / "tests/a.ll"), 7, "title", "message")
    assert (
        annotation.command({"GITHUB_WORKSPACE": str(tmp_path)}) == "::error file=tests/a.ll,line=7,title=title::message"
    )


def test_no_text_can_end_a_property_or_start_a_command():
    annotation = Annotation("a,line=1::\n.ll", None, "%0A", "%x\r\n::error::\x1b[0m", "warning")
    assert annotation.command({}) == (r"::warning file=a%2Cline=1%3A%3A\n.ll,title=%250A::%25x\r%0A::error::\x1b[0m")


def commands_in(output):
    """The lines that GitHub would act on."""
    found, resume = [], None
    for line in map(str.strip, re.split("[\r\n]", output)):
        if resume:
            resume = None if line == resume else resume
        elif line.startswith("::stop-commands::"):
            resume = f"::{line.removeprefix('::stop-commands::')}::"
        elif line.startswith("::") or "##[" in line:
            found.append(line)
    assert resume is None
    return found


def test_a_failure_is_annotated_at_the_check_that_differs(litcheck, suite, fresh_and_stale):
    (command,) = commands_in(litcheck("run", suite(fresh_and_stale), env=ACTIONS).stdout)
    assert command.startswith("::error file=suite/stale.ll,line=14,title=FAIL%3A suite %3A%3A stale.ll::[GFX8] @twice")
    assert "- %25y = shl i32 %25x, 7%0A" in command
    assert command.endswith("litcheck update suite/stale.ll")


def test_there_are_no_annotations_elsewhere(litcheck, suite):
    assert "::error" not in litcheck("run", suite({"a.test": "RUN: false"})).stdout


def test_each_failed_test_is_annotated_before_any_is_twice(litcheck, suite):
    twice = "RUN: echo x | FileCheck %s --check-prefix=A\nRUN: echo x | FileCheck %s --check-prefix=B\nA: a\nB: b"
    commands = commands_in(
        litcheck("run", "-q", suite({"a.test": twice, "b.test": "\nRUN: false"}), env=ACTIONS).stdout
    )
    assert [command.split(",title")[0].removeprefix("::error file=suite/") for command in commands] == [
        "a.test,line=3",
        "b.test,line=2",
        "a.test,line=4",
    ]


def test_names_and_output_are_never_taken_for_commands(litcheck, suite, hostile):
    (command,) = commands_in(litcheck("run", "-a", suite(hostile), env=ACTIONS).stdout)
    assert command.startswith(
        "::error file=suite/checks,line=1,title=FAIL%3A suite %3A%3A <b>&\\x1b\\udcff\\n%3A%3Aerror"
    )
    assert command.isprintable()
