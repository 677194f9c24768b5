"""What hand-written checks demanded between them, or at the edge of a line, is still demanded after an update."""

import pytest

RUN = "; RUN: opt -S -passes=verify < %s | FileCheck %s\n"
FUNCTION = """\
define i32 @f(ptr %p) {
  call void @g() #0
  %v = load i32, ptr %p, align 1
  call void @g() #1
  ret i32 %v
}
declare void @g()
attributes #0 = { cold }
attributes #1 = { nounwind }
"""


def checks(*lines):
    return "".join(f"; {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("lines", "damage"),
    [
        (["CHECK: {{^}} call void @g"], "s/call void/tail &/"),
        (["CHECK: align 1{{$|,}}"], "s/align 1/&6/"),
        (["CHECK: align 1{{[[:space:]]}}"], "s/align 1/&6/"),
        (["CHECK-NOT: tail call", "CHECK: ret"], "s/call void @g.. #1/tail &/"),
        (["CHECK-NOT: load {{.*}}!range", "CHECK: ret"], "s/align 1/&, !range !0/"),
        (["CHECK: call void @g() #0", "CHECK: attributes #0 = { cold }"], "s/g.. #0/g() #1/"),
    ],
    ids=["start", "end", "newline", "not before", "not after", "attributes"],
)
def test_it_notices_the_same_damage(subject, lines, damage):
    test = subject(RUN + FUNCTION + checks(*lines))
    test.becomes_sound(catches=[damage])


def test_a_not_of_an_instruction_anchors_no_line(subject):
    test = subject(RUN + FUNCTION + checks("CHECK-NOT: call void @h", "CHECK: ret"))
    assert test.update().returncode == 0
    assert "{{" not in test.text


def test_a_global_stays_tied_to_its_use(subject):
    code = "@a = global i32 1\n@b = global i32 2\ndefine ptr @f() {\n  ret ptr @a\n}\n"
    test = subject(RUN + checks("CHECK: @[[G:.*]] = global i32 1") + code + checks("CHECK: ret ptr @[[G]]"))
    test.becomes_sound(catches=["s/^@a/@c/; s/^@b/@a/"])


def test_a_tie_that_cannot_be_kept_is_refused(subject):
    code = "@0 = global i32 1\n@1 = global i32 2\ndefine ptr @f() {\n  ret ptr @0\n}\n"
    test = subject(RUN + checks("CHECK: @[[G:.*]] = global i32 1") + code + checks("CHECK: ret ptr @[[G]]"))
    test.is_refused(saying="asks more than the new checks")


def test_a_check_that_is_meant_to_fail_stays(subject):
    negated = RUN.replace("FileCheck %s", "not FileCheck %s --check-prefix=BAD")
    test = subject(RUN + negated + FUNCTION + checks("CHECK: ret", "BAD: udiv"))
    assert test.update().returncode == 0
    assert "BAD: udiv" in test.text and "CHECK-NEXT:    ret i32" in test.text


def test_a_part_does_not_list_the_prefix_of_another_as_unused(subject):
    runs = checks("RUN: split-file %s %t", "RUN: opt -S %t/a.ll | FileCheck %s --check-prefix=A")
    runs += checks("RUN: opt -S %t/b.ll | FileCheck %t/b.ll")
    test = subject(f"{runs};--- a.ll\n{FUNCTION};--- b.ll\n{FUNCTION}")
    assert test.update().returncode == 0
    assert "A-LABEL" in test.text and "unused" not in test.text
