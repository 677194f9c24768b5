"""What becomes of names and versions from one update to the next."""

import pytest


def test_old_names_are_kept_around_a_new_instruction(subject):
    test = subject(
        "; RUN: opt -S < %s | FileCheck %s\ndefine i32 @f(i32 %x) {\n  %2 = mul i32 %x, 3\n  ret i32 %2\n}\n"
    )
    test.becomes_sound()
    test.edit("  %2 = mul", "  %1 = add i32 %x, 1\n  %2 = mul")
    test.becomes_sound()
    assert "[[TMP2:%.*]] = add" in test.text and "ret i32 [[TMP1]]" in test.text
    test.becomes_sound("--reset-variable-names")
    assert "ret i32 [[TMP2]]" in test.text


def test_names_of_blocks_do_not_swap_at_a_second_update(subject):
    blocks = "entry:\n  br label %head\nhead:\n  br label %body\nside:\n  br label %body\nbody:\n  br label %head\n"
    subject(f"; RUN: opt -S < %s | FileCheck %s\ndefine void @f() {{\n{blocks}}}\n").becomes_sound()


@pytest.mark.parametrize(("version", "written", "other"), [(5, "%S]", "[[S:%.*]]]"), (6, "[[S:%.*]]]", "%S]")])
def test_either_rule_for_a_bracket_is_up_to_date(subject, version, written, other):
    test = subject(
        "; RUN: opt -S < %s | FileCheck %s\n%S = type {}\ndefine void @f() {\n  %a = alloca [2 x %S]\n  ret void\n}\n"
    )
    test.becomes_sound(f"--version={version}")
    test.edit(f"[[A:%.*]] = alloca [2 x {written}", f"[[A:%.*]] = alloca [2 x {other}")
    assert test.update("--check").returncode == 0


def test_a_version_from_the_future_is_refused(subject):
    test = subject("; RUN: opt -S < %s | FileCheck %s\n", generated_by="test_checks.py UTC_ARGS: --version 8")
    test.is_refused(saying="--version 8 is newer than 7")


def test_flags_that_have_no_say_are_warned_of(subject):
    test = subject(
        "; RUN: opt -S < %s | FileCheck %s\ndefine void @f() {\n  ret void\n}\n",
        generated_by="test_checks.py UTC_ARGS: --version 2",
    )
    warnings = test.update("--version=5", "--x86_scrub_rip").stderr
    assert "the NOTE line overrules --version" in warnings and "--x86_scrub_rip does not apply to ir" in warnings
