"""Failed hand-written checks share a group only if they are about the same thing."""

import pytest

from litcheck_harness.causes.hand_written import failed_check


@pytest.mark.parametrize(
    ("check", "subject"),
    [
        ("[[X:%.*]] = tail call i32 @llvm.masked.load.v4i32.p0(ptr %a)", "llvm.masked.load"),
        ("%sum.next = add nsw i32 %a, 1", "add"),
        ("v_add_f32_e32 v{{[0-9]+}}, 1.0", "v_add_f32_e32"),
        ("renamable $w0 = ORRWrs $wzr", "ORRWrs"),
        ("{{.*}}  42", "{{.*}} 42"),
    ],
)
def test_a_cause_names_what_is_checked(check, subject):
    assert failed_check(check, "is out of order").name == f"a hand-written check of `{subject}`: is out of order"
