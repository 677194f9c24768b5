import subprocess
import sys
from pathlib import Path

import pytest

import litcheck
from litcheck import CheckError, Failure, check


def test_a_result_is_true_only_if_the_input_passed():
    passed, failed = check("CHECK: a", "a"), check(b"CHECK: a", b"b")
    assert (bool(passed), passed.passed, passed.failures, passed.report) == (True, True, (), "")
    assert (bool(failed), failed.passed) == (False, False)
    assert failed.report.startswith("<checks>:1:8: error: CHECK: expected string not found in input\n")


def test_a_failure_says_where_and_why():
    result = check("CHECK: [[R:r.]] = load\nCHECK-NEXT: store [[R]], slot\n", "r1 = load\nnop\nstore r2, slot\n")
    assert result.failures == (
        Failure(
            reason="not found",
            directive="CHECK-NEXT",
            pattern="store [[R]], slot",
            line=2,
            input_line=1,
            intended_line=3,
            variables={"R": "r1"},
            message="CHECK-NEXT: expected string not found in input",
        ),
    )


@pytest.mark.parametrize(
    ("checks", "options", "reason", "line", "input_line"),
    [
        ("CHECK: a\nCHECK-SAME: b", {}, "wrong line", 2, 2),
        ("CHECK-NOT: b", {}, "excluded", 1, 2),
        ("CHECK: a", {"implicit_check_not": "b c"}, "excluded", None, 2),
        ("CHECK: [[X]]", {}, "invalid", 1, 1),
    ],
)
def test_reasons(checks, options, reason, line, input_line):
    (failure,) = check(checks, "a\nb c\n", **options).failures
    assert (failure.reason, failure.line, failure.input_line) == (reason, line, input_line)


@pytest.mark.parametrize(
    ("checks", "text", "options", "passes"),
    [
        ("CHECK: x\nARM: a", "a", {"prefixes": "ARM"}, True),
        ("NOTE: CHECK: x\nCHECK: a", "a", {"comment_prefixes": ["NOTE"]}, True),
        ("CHECK: [[S]] [[#N+1]] [[#M]]", "a 3 -1", {"defines": {"S": "a", "N": 2, "M": -1}}, True),
        ("CHECK: A", "a", {"ignore_case": True}, True),
        ("CHECK-DAG: a\nCHECK-DAG: a", "a", {"allow_deprecated_dag_overlap": True}, True),
        ("CHECK: a", "a b", {"match_full_lines": True}, False),
        ("CHECK: a b", "a  b", {"strict_whitespace": True}, False),
        ("CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", {"enable_var_scope": True}, False),
    ],
)
def test_each_option_turns_a_verdict(checks, text, options, passes):
    assert check(checks, text, **options).passed is passes
    assert check(checks, text).passed is not passes


@pytest.mark.parametrize(
    ("checks", "text", "options", "message", "line"),
    [
        ("CHECK: a\nCHECK: {{(}}", "a", {}, "invalid regex", 2),
        ("CHECK: a", "a", {"implicit_check_not": ["{{(}}"]}, "invalid regex", None),
        ("A: a", "a", {"prefixes": ["A", "B"]}, "no check strings found with prefix 'B:'", None),
        ("CHECK-NOT: a", "", {}, "the input is empty", None),
    ],
)
def test_no_verdict_is_an_exception(checks, text, options, message, line):
    with pytest.raises(CheckError, match=message) as caught:
        check(checks, text, **options)
    assert caught.value.line == line


def test_what_may_be_allowed():
    assert check("CHECK-NOT: a", "", allow_empty=True)
    assert check("A: a", "a", prefixes=["A", "B"], allow_unused_prefixes=True)


def test_a_path_is_not_taken_for_text():
    with pytest.raises(TypeError, match="the text itself"):
        check(Path("test.ll"), "a")


def test_public_names():
    assert litcheck.__all__ == ["CheckError", "CheckResult", "Failure", "check"]
    assert all(getattr(litcheck, name) and name in dir(litcheck) for name in litcheck.__all__)
    assert not hasattr(litcheck, "match")


def test_the_command_imports_nothing_heavy():
    imports = "sys, litcheck.cli, litcheck.commands.filecheck, litcheck_harness.builtin_programs.filecheck"
    code = f"import {imports}; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"litcheck._api", "dataclasses", "argparse", "lit", "llvmlite", "subprocess"}
