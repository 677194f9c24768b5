"""A change that only looks like other names or another order is no noise."""

import json

import pytest

CODE = """\
define i32 @f(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %t, label %e
t:
  store i32 0, ptr %p
  store i32 1, ptr %q
  ret i32 1
e:
  %a = load i32, ptr %p, !range !0
  %b = load i32, ptr %q, !range !1
  %d = sub i32 %a, %b
  ret i32 %d
}
define i32 @g(i32 %x, i32 %y) {
  ret i32 %x
}
!0 = !{i32 0, i32 4}
!1 = !{i32 0, i32 400}
"""
FIRST, SECOND = "  store i32 0, ptr %p\n", "  store i32 1, ptr %q\n"
THEN = f"t:\n{FIRST}{SECOND}  ret i32 1\n"
CHANGES = {
    "order within a block": (False, {FIRST + SECOND: SECOND + FIRST}),
    "order of blocks": (False, {THEN: "", "%d\n}": "%d\n" + THEN + "}"}),
    "targets of a branch": (False, {"%t, label %e": "%e, label %t"}),
    "another block": (False, {FIRST: "", "e:\n": "e:\n" + FIRST}),
    "another argument": (False, {"ret i32 %x": "ret i32 %y"}),
    "exchanged metadata": (False, {"!0 = ": "!2 = ", "!1 = ": "!0 = ", "!2 = ": "!1 = "}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_what_is_noise(litcheck, llvm_bin, tmp_path, name):
    is_noise, edits = CHANGES[name]
    test, code = tmp_path / "a.ll", CODE
    (tmp_path / "litcheck.yaml").write_text(f"llvm: {llvm_bin}")
    (tmp_path / "output").write_text(code)
    test.write_text(f"; RUN: opt -S < %S/output | FileCheck %s\n{code}")
    assert litcheck("update", test).returncode == 0
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    (tmp_path / "output").write_text(code)
    groups = json.loads(litcheck("review", "--json", test).stdout)["groups"]
    assert {group["noise"] for group in groups} == {is_noise}


OLD_STYLE = """\
define i8 @f(i1 %c, i8 %a, i8 %a1) {
  %m = mul i8 %a, 3
  br i1 %c, label %yes, label %no
yes:
  ret i8 %m
no:
  ret i8 %a1
}
define i8 @g(i8 %x, i8 %x1) {
  ret i8 %x
}
"""


def test_checks_that_would_pass_on_a_miscompile_do_not_hide_it(litcheck, llvm_bin, tmp_path):
    (tmp_path / "litcheck.yaml").write_text(f"llvm: {llvm_bin}")
    edits = {"branch": ("%yes, label %no", "%no, label %yes"), "common": ("", ""), "grown": ("i8 %x\n", "i8 %x1\n")}
    for name in edits:
        (tmp_path / name).write_text(OLD_STYLE)
        (tmp_path / f"{name}.ll").write_text(f"; RUN: opt -S < %S/{name} | FileCheck %s\n{OLD_STYLE}")
    assert litcheck("update", "--version=1", *(f"{name}.ll" for name in edits)).returncode == 0
    for name, edit in edits.items():
        common = OLD_STYLE if name == "grown" else OLD_STYLE.replace("mul", "mul nsw")
        (tmp_path / name).write_text(common.replace(*edit))
    grown = tmp_path / "grown.ll"
    grown.write_text(grown.read_text().replace("[[X:%.*]]", "%x"))

    groups = {group["summary"]: group for group in json.loads(litcheck("review", "--json", ".").stdout)["groups"]}
    common = groups.pop("mul gains nsw")
    diffs = {change["test"]: change["diff"] for group in groups.values() for change in group["changes"]}
    assert "+br i1 [[C]], label [[NO]], label [[YES]]" in diffs.pop("branch.ll")
    assert list(diffs) == ["grown.ll"]
    litcheck("review", "--accept", common["id"], ".")
    assert [name for name in edits if "nsw" in (tmp_path / f"{name}.ll").read_text()] == ["common"]
