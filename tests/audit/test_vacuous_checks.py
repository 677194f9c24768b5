"""Checks that pass for a reason of their own: the test's echo, its path, or a name that two functions share."""

FUNCTIONS = """\
%pair = type { i8, i8 }
define i32 @f(i32 %x) {
  %p = alloca %pair
  ret i32 %x
}
define i32 @g(i32 %x) {
  %p = alloca %pair
  ret i32 %x
}
"""


def test_a_check_that_matches_its_echo(audit):
    run = "; RUN: not opt -S %s 2>&1 | FileCheck %s\n"
    files = {
        "echo.ll": run + "nonsense ; CHECK: error: words that no parser prints\n",
        "message.ll": run + "nonsense ; CHECK: error: expected top-level entity\n",
        "code.ll": run + "nonsense ; CHECK: nonsense\n",
        "wild.ll": run + "nonsense ; CHECK: {{.*}}words that no parser prints\n",
    }
    done = audit(files, "--all", "--json", *files)
    echo = [("echo-match", 2, None)]
    assert done.found == {"echo.ll": echo, "message.ll": [], "code.ll": [], "wild.ll": echo}
    assert done.returncode == 1


def test_a_check_that_matches_the_name_of_its_test(audit):
    def checking(pattern):
        return f"; RUN: opt -S %s | FileCheck %s\n; CHECK: {pattern}\n{FUNCTIONS}"

    files = {
        "no-udiv.ll": checking("udiv"),
        "regex-sdiv.ll": checking("{{[su]}}div"),
        "named.ll": checking("named.ll"),
        "any.ll": checking("ModuleID = '{{.*}}'"),
        "alloca.ll": checking("= alloca"),
    }
    found = audit(files, "--all", "--json", *files).found
    assert {name: own for name, own in found.items() if own} == {
        "no-udiv.ll": [("path-match", 2, None)],
        "regex-sdiv.ll": [("path-match", 2, None)],
    }


def test_a_not_that_searches_the_path(audit):
    files = {
        "word.ll": f"; RUN: opt -S %s | FileCheck %s\n; CHECK-NOT: udiv\n; CHECK: @f\n{FUNCTIONS}",
        "implicit.ll": f"; RUN: opt -S %s | FileCheck %s --implicit-check-not=udiv\n; CHECK: @f\n{FUNCTIONS}",
        "piped.ll": f"; RUN: opt -S < %s | FileCheck %s\n; CHECK-NOT: udiv\n; CHECK: @f\n{FUNCTIONS}",
        "later.ll": f"; RUN: opt -S %s | FileCheck %s\n; CHECK: @f\n; CHECK-NOT: udiv\n{FUNCTIONS}",
        "code.ll": f"; RUN: opt -S %s | FileCheck %s\n; CHECK-NOT: = udiv\n; CHECK: @f\n{FUNCTIONS}",
    }
    done = audit(files, "--json", *files)
    assert {name: own for name, own in done.found.items() if own} == {
        "word.ll": [("not-searches-path", 2, None)],
        "implicit.ll": [("not-searches-path", 1, None)],
    }
    assert done.returncode == 0


def test_a_variable_of_another_function(audit):
    def checking(in_f, in_g):
        checks = f"; CHECK-LABEL: @f(\n; CHECK: {in_f}\n; CHECK-LABEL: @g(\n; CHECK: {in_g}\n"
        return f"; RUN: opt -S < %s | FileCheck %s\n{checks}{FUNCTIONS}"

    files = {
        "argument.ll": checking("i32 %[[X:.*]])", "ret i32 %[[X]]"),
        "result.ll": checking("[[P:%.*]] = alloca", "[[P]] = alloca"),
        "again.ll": checking("i32 %[[X:.*]])", "i32 %[[X:.*]])\n; CHECK: ret i32 %[[X]]"),
        "type.ll": checking("alloca [[T:%[a-z]+]]", "alloca [[T]]"),
        "width.ll": checking("ret [[T:i[0-9]+]]", "ret [[T]]"),
    }
    found = audit(files, "--all", "--json", *files).found
    assert {name: own for name, own in found.items() if own} == {
        "argument.ll": [("foreign-variable", 5, "g")],
        "result.ll": [("foreign-variable", 5, "g")],
    }


def test_a_check_is_not_given_to_the_function_of_another_section(audit):
    def section(name, check):
        return f"func.func @{name}() {{\n  return\n}}\n// CHECK: {check}\n"

    run = "// RUN: cat %S/output | FileCheck %s\n"
    sections = [section("a", "first error"), section("b", "second error"), section("c", "third error")]
    files = {
        "sections.mlir": run + "// -----\n".join(sections),
        # The tool quotes the heading of `a` with its error, so nothing closes that function.
        "output": "func.func @a() {\nfirst error\n// -----\nsecond error\n"
        + "// -----\nthird error\nfunc.func @b() {\n}\nfunc.func @c() {\n}\n",
    }
    assert audit(files, "--all", "--json", "sections.mlir").found == {"sections.mlir": []}
