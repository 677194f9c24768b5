"""A format in litcheck.yaml gives any compiler's tests checks by function."""

import pytest

TOY_YAML = r"""
kinds: {.test: toy, .txt: text}
formats:
  toy: {function: 'func (\w+)', test-function: 'def (\w+)', variables: '%\w+|\br\d+'}
"""
TOY_COMPILER = r"""s/^def (\w+)\((\w+)\) = \w+ \+ ([0-9]+)$/func \1(%\2)\n  r1 = add %\2, \3\n  ret r1/p"""
TOY = """\
# RUN: sed -nEf %S/toyc.sed %s | FileCheck %s

def next2(x) = x + 2

def next(y) = y + 1
"""

WAT_YAML = r"""
kinds: {.test: wat}
formats:
  wat: {function: '\(func \$([^\s()]+)', comment: ';;', variables: '\$[\w.]+'}
"""
WAT = """\
;; RUN: grep -v -e ';;' -e '^$' %s | FileCheck %s
(module
 (global $count (mut i32) (i32.const 0))

 (func $id (param $x i32) (result i32)
  (local.get $x)
 )

 (func $main (result i32)
  (call $id (global.get $count))
 )
)
"""


@pytest.fixture
def toy(subject, tmp_path):
    (tmp_path / "litcheck.yaml").write_text(TOY_YAML)
    (tmp_path / "toyc.sed").write_text(TOY_COMPILER)
    return subject(TOY, name="t.test")


def change_compiler(tmp_path, old, new):
    (tmp_path / "toyc.sed").write_text(TOY_COMPILER.replace(old, new))


def test_a_call_of_a_function_with_a_longer_name_is_noticed(toy, tmp_path):
    change_compiler(tmp_path, "ret r1", "jump next")
    toy.becomes_sound(catches=["s/jump next/&2/"])


def test_each_function_gets_a_label_and_checks_that_notice_damage(toy):
    toy.becomes_sound(catches=["s/, 1/, 10/", "s/ret r1/ret r12/", r"$s/$/\n  trap/", "s/next2/next3/"])
    assert toy.text.endswith(
        "# CHECK-LABEL: func next(\n"
        "# CHECK-SAME:  %[[Y:[0-9a-z_]+]])\n"
        "# CHECK-NEXT:    r[[R1:[0-9]+]] = add %[[Y]], 1{{$}}\n"
        "# CHECK-NEXT:    ret r[[R1]]{{$}}\n"
        "# CHECK-NOT:   {{[!-~]}}\n"
        "def next(y) = y + 1\n"
    )
    assert toy.verdicts("s/r1/r7/; s/%y/%other/") == [0]


def test_new_names_change_no_check(toy, tmp_path):
    assert toy.update().returncode == 0
    change_compiler(tmp_path, "r1", "r5")
    assert toy.update("--check").returncode == 0


def test_run_review_and_audit_go_by_function(toy, litcheck, tmp_path):
    assert toy.update().returncode == 0
    assert litcheck("audit", "t.test").returncode == 0
    generated = toy.text

    toy.edit("y + 1", "y + 3")
    failed = litcheck("run", "t.test")
    assert failed.returncode == 1 and "next" in failed.stdout and "next2" not in failed.stdout
    assert ", 3" in failed.stdout and "accept:" in failed.stdout

    toy.path.write_text(generated)
    change_compiler(tmp_path, "add", "addu")
    reviewed = litcheck("review", "t.test")
    assert "2 functions" in reviewed.stdout and "add -> addu" in reviewed.stdout

    change_compiler(tmp_path, "", "")
    toy.path.write_text(generated.rpartition("# CHECK-NOT")[0] + "def next(y) = y + 1\n\ndef third(z) = z + 3\n")
    audited = litcheck("audit", "t.test")
    assert audited.returncode == 1 and "third" in audited.stdout


def test_a_removed_function_loses_its_checks_and_a_hand_written_check_stays(toy):
    assert toy.update().returncode == 0
    toy.edit("def next2(x) = x + 2\n", "")
    toy.edit("def next(y) = y + 1", "# CHECK-NOT: trap\ndef next(y) = y + 4")
    toy.becomes_sound()
    assert "next2" not in toy.text and "CHECK-NOT: trap" in toy.text and ", 4{{$}}" in toy.text


def test_whole_lines_need_no_anchors(toy):
    toy.edit("FileCheck %s", "FileCheck %s --match-full-lines")
    toy.becomes_sound(catches=["s/ret/xret/"])
    assert "CHECK-LABEL: func next(%y)" in toy.text and "{{$}}" not in toy.text


def test_webassembly_text(subject, tmp_path):
    (tmp_path / "litcheck.yaml").write_text(WAT_YAML)
    test = subject(WAT, name="t.test")
    test.becomes_sound(catches=[r"s/call \$id/call $main/", r"s/get \$count/get $other/", "s/const 0/const 1/"])
    assert " ;; CHECK-LABEL:  (func $main (result i32)\n" in test.text
    assert "(local.get $[[X]])" in test.text
    assert test.verdicts(r"s/\$x/$0/") == [0]


def test_a_suffix_can_name_a_built_in_kind(toy, subject):
    test = subject("# RUN: echo plain | FileCheck %s\n", name="t.txt")
    assert test.update().returncode == 0
    assert "--kind=text" in test.text


@pytest.mark.parametrize(
    ("yaml", "complaint"),
    [
        ("kinds: {.test: tyo}", "'tyo' is no kind and no format"),
        ("formats: {ir: {function: '(f)'}}", "'ir' is a built-in kind"),
        ("formats: {toy: {function: 'func'}}", "needs a group"),
        ("formats: {toy: {function: '(f'}}", "not a regular expression"),
        ("formats: {toy: {function: '(f)', variables: 'x*'}}", "matches empty text"),
        ("formats: {toy: {comment: '#'}}", "under 'function'"),
    ],
)
def test_a_bad_declaration_is_refused_by_its_line(toy, tmp_path, yaml, complaint):
    (tmp_path / "litcheck.yaml").write_text(f"name: toy\n{yaml}\n")
    toy.is_refused(saying=f"litcheck.yaml:2: error: .*{complaint}")
