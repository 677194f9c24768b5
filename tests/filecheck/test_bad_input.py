"""Malformed checks and command lines, and input at the limits."""

import os
import resource

import pytest

from litcheck_harness.filecheck.limits import MAX_FILE_SIZE

MALFORMED = {
    "CHECK:\n": "found empty check string",
    "CHECK-NEXT: a": "without previous 'CHECK: line",
    "CHECK: a\nCHECK-EMPTY: b": "found non-empty check string",
    "CHECK_NEXT: a": "misspelled directive 'CHECK_NEXT:'",
    "CHECK-DAG-NOT: a": "unsupported -NOT combo",
    "CHECK-COUNT-0: a": "invalid count",
    "CHECK-COUNT-99999999999999999999: a": "invalid count",
    "CHECK-LABEL: [[X:a]]": "with variable definition or use",
    "OTHER: a": "no check strings found with prefix 'CHECK:'",
    "CHECK: {{a": "no end '}}'",
    "CHECK: {{}}": "empty (sub)expression",
    "CHECK: {{(a}}": "parentheses not balanced",
    "CHECK: {{[a}}": "brackets ([ ]) not balanced",
    "CHECK: {{a**}}": "repetition-operator operand invalid",
    "CHECK: {{a{256} }}": "invalid repetition count(s)",
    "CHECK: {{a{1}}": "braces not balanced",
    "CHECK: {{[b-a]}}": "invalid character range",
    "CHECK: {{[[:word:]]}}": "invalid character class",
    "CHECK: {{[[.ab.]]}}": "invalid collating element",
    "CHECK: {{\\1}}": "invalid backreference number",
    "CHECK: {{a\\}}": "trailing backslash",
    "CHECK: {{()()()()()()()()()}}[[X:a]][[X]]": "Can't back-reference more than 9 variables",
    "CHECK: [[X": "no ]] found",
    "CHECK: [[ X]]": "unexpected whitespace",
    "CHECK: [[$]]": "empty global variable name",
    "CHECK: [[1]]": "invalid variable name",
    "CHECK: [[X-]]": "invalid name in string variable use",
    "CHECK: [[X:a]]\nCHECK: [[#X:]]": "string variable with name 'X' already exists",
    "CHECK: [[X:a]]\nCHECK: [[#X]]\nCHECK: [[X:a]]": "numeric variable with name 'X' already exists",
    "CHECK: [[#N:]] [[#N]]": "defined earlier in the same CHECK directive",
    "CHECK: [[#%x,N:]] [[#M:]]\nCHECK: [[#N+M]]": "implicit format conflict between 'N' (%x) and 'M' (%u)",
    "CHECK: [[#%q,]]": "invalid format specifier",
    "CHECK: [[#1*2]]": "unsupported operation '*'",
    "CHECK: [[#09]]": "unsupported operation '9'",
    "CHECK: [[#pow(1,2)]]": "call to undefined function 'pow'",
    "CHECK: [[#max(1)]]": "takes 2 arguments but 1 given",
    "CHECK: [[@LINE+1+1]]": "unexpected characters at end of expression",
}


@pytest.mark.parametrize("checks", MALFORMED)
def test_malformed_checks(agreed, checks):
    reply = agreed(checks, "a")
    assert reply.status == 2
    assert MALFORMED[checks] in reply.stderr.decode()


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--chek-prefix=A"], 1, "Did you mean '--check-prefix=A'?"),
        (["--check-prefix"], 1, "requires a value!"),
        (["--allow-empty=maybe"], 1, "invalid value for boolean argument"),
        (["--dump-input=often"], 1, "Cannot find option named 'often'"),
        (["--dump-input-context=-1"], 1, "invalid for uint argument"),
        (["second"], 1, "Too many positional arguments"),
        (["--check-prefix=A,B"], 2, "must start with a letter"),
        (["--check-prefix=RUN"], 2, "must be unique"),
        (["--check-prefixes=CHECK,B"], 2, "no check strings found with prefix 'B:'"),
        (["-DX"], 2, "Missing equal sign"),
        (["-D#N=M"], 2, "undefined variable: M"),
        (["--input-file=absent"], 2, "Could not open input file 'absent'"),
        (["--input-file=."], 2, "Is a directory"),
        (["--input-file=/dev/null"], 2, "is empty"),
        (["--implicit-check-not={{(}}"], 0, "invalid regex"),
        (["--implicit-check-not=[[X:]a]]"], 1, 'missing closing "]"'),
        (["--implicit-check-not=[[Y]][[X:(]]"], 1, "undefined variable: Y"),
        (["--implicit-check-not=a[[X:(]]"], 0, "invalid regex"),
        (["-vvv", "--dump-input=never"], 0, "remark"),
    ],
)
def test_command_lines(agreed, flags, status, message):
    reply = agreed("CHECK: a\n", "a", *flags)
    assert reply.status == status
    assert message in reply.stderr.decode()


def test_options_from_the_environment_and_a_response_file(agreed, tmp_path):
    (tmp_path / "flags").write_text('"-DY=c d"\n')
    env = {"FILECHECK_OPTS": "'-DX=a b' @flags --check-prefix A"}
    assert agreed("A: [[X]] [[Y]]\n", "a b c d", env=env).status == 0


def test_a_response_file_that_includes_itself(filecheck, tmp_path):
    (tmp_path / "flags").write_text("@flags")
    assert filecheck("CHECK: a\n", "a", "@flags") == (1, b"", b"cannot open file 'flags': it includes itself\n")


@pytest.mark.parametrize(
    ("pattern", "flags", "message"),
    [
        ("{{" + "(" * 101 + "a" + ")" * 101 + "}}", [], "nested more than 100 deep"),
        ("[[#" + "(" * 101 + "1" + ")" * 101 + "]]", [], "nested more than 100 deep"),
        ("{{(((a{255}){255}){255})}}", [], "repetitions expand to more than"),
        # Each block is within the limits, and the pattern is not.
        ("{{(((a|bc){200}){100})?}} " * 2, [], "repetitions expand to more than"),
        ("[[X:" + "(" * 100 + "a" + ")*" * 100 + "]][[X]]", [], "nested more than 100 deep"),
        ("[[#%.4000000000u,1]]", [], "invalid precision"),
        ("{{" * 100_000, [], "no end"),
        # LLVM crashes on these.
        ("[[#%.300u,N:]]", [], "invalid repetition count"),
        ("a", ["-D#N="], "missing operand"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refused(filecheck, pattern, flags, message):
    reply = filecheck(f"CHECK: {pattern}\n", "a", *flags)
    assert reply.status == 2
    assert message in reply.stderr.decode()


def test_a_pattern_that_is_too_large_is_never_taken_for_absent(filecheck):
    reply = filecheck("CHECK-NOT: a" + "{{(((a|bc){200}){100})?}}" * 2, "a")
    assert reply.status == 2 and b"a limit of litcheck's FileCheck" in reply.stderr


LARGE = {
    "deepest regex": ("CHECK: {{" + "(" * 100 + "a" + ")*" * 100 + "b}}", "a" * 50 + "b"),
    "deepest back-reference": ("CHECK: [[X:" + "(" * 99 + "a|b" + ")?" * 99 + "]]-[[X]]!", "a-a!"),
    "deepest expression": ("CHECK: [[#" + "add(1," * 100 + "1" + ")" * 100 + "]]", "101"),
    "long expression": ("CHECK: [[#" + "1+" * 5000 + "1]]", "5001"),
    "many digits": ("CHECK: [[#N:]]\nCHECK: [[#N+1]]", "9" * 5000 + " 1" + "0" * 5000),
    "nested repetition": ("CHECK-NOT: {{(a*)*b}}", "a" * 100_000),
    "many wildcards": ("CHECK-NOT: a{{.*}}a{{.*}}a{{.*}}a{{.*}}b{{[0-9]}}", "a" * 100_000 + "b"),
    "long loop": ("CHECK: <[[X:(ab)*]]>\nCHECK: ![[X]]!", "<{0}>!{0}!".format("ab" * 5000)),
    "one long line": ("CHECK-COUNT-2000: {{1|22}},\nCHECK-NOT: ,", "22," * 2000),
    "equal dags": ("CHECK-DAG: a{{[0-9]}}\n" * 2000 + "CHECK-NOT: a", "a1\n" * 2000),
    "many near misses": ("CHECK: a{{[0-9]+}}!", "a! a1\n" * 1000 + "a1!"),
    "countless empty matches": ("CHECK-COUNT-2147483647: {{a*}}", "b"),
    "an empty loop under a back-reference": ("CHECK: [[X:(a*)+b]][[X]]", "abab"),
}


@pytest.mark.parametrize("name", LARGE)
def test_large_input_within_the_limits(filecheck, name):
    assert filecheck(*LARGE[name]) == (0, b"", b"")


def test_a_file_past_the_limit_is_refused_unread(litcheck, tmp_path):
    (tmp_path / "checks").write_text("CHECK: a\n")
    (tmp_path / "input").touch()
    os.truncate(tmp_path / "input", MAX_FILE_SIZE + 1)

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    done = litcheck("filecheck", "checks", "--input-file=input", preexec_fn=cap_memory)
    assert (done.returncode, done.stderr) == (
        2,
        "Could not open input file 'input': File is larger than the limit of 1 GiB (a limit of litcheck's FileCheck)\n",
    )
