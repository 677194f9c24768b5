"""What `mend` makes of FileCheck's checks, and what it leaves for a person."""

import os
import subprocess
import sys

import pytest

from tests.mend.conftest import Case

LIT = "from lit.main import main; main()"
TWO_RUN_LINES = """\
          ; RUN: tool %s | FileCheck %s --check-prefixes=ALL,BASE
          ; RUN: tool %s | sed s/srai/sext/ | FileCheck %s --check-prefixes=ALL,EXT"""

MENDED = {
    "words-and-numbers.test": Case(
        """
          ; Shifts are cheaper.
          ; CHECK-LABEL: f:
        - ; CHECK:       [[R:r[0-9]+]] = shl   i32 {{%.*}}, 2
        + ; CHECK:       [[R:r[0-9]+]] = shl   i32 {{%.*}}, 3
          ; CHECK-NOT:   mul
        - ; CHECK:       store i32 [[R]], align 4
        + ; CHECK:       store volatile i32 [[R]], align 8

          ; CHECK-LABEL: g:
        - ; CHECK-NEXT:  add nsw i32 1
        + ; CHECK-NEXT:  add nuw i32 1
        """,
        "f:\nr1 = shl i32 %x, 3\nstore volatile i32 r1, align 8\ng:\nadd nuw i32 1\n",
    ),
    "numeric-variables.test": Case(
        """
          ; CHECK: load r[[#N:]]
        - ; CHECK-NEXT: add r[[#N+1]], r[[#N]], 4
        + ; CHECK-NEXT: add r[[#N+1]], r[[#N]], 8
        """,
        "load r4\nadd r5, r4, 8\n",
    ),
    "dag-and-count.test": Case(
        """
        - ; CHECK-DAG: mov r1, 10
        + ; CHECK-DAG: mov r1, 11
          ; CHECK-DAG: mov r2, 20
        - ; CHECK-COUNT-2: push word 1
        + ; CHECK-COUNT-2: push word 2
        """,
        "mov r2, 20\nmov r1, 11\npush word 2\npush word 2\n",
    ),
    "inside-a-word.test": Case(
        "  ; CHECK: Size: 220\n- ; CHECK: NumRegs: 37\n+ ; CHECK: NumRegs: 40",
        "Size: 220\n" + "store v1\n" * 200 + "TotalNumRegs: 40\n",
    ),
    "shorter-number.test": Case("- ; CHECK: frame size 16\n+ ; CHECK: frame size 1{{$}}", "frame size 1\n"),
    "new-line.test": Case(
        """
          ; CHECK:      [[A:%[a-z]+]] = load
        + ; CHECK-NEXT: fence [[A]] {{\\[}}[x]]
          ; CHECK-NEXT: add [[A]]
          ; CHECK-NEXT: ret
        """,
        "%a = load\nfence %a [[x]]\nadd %a\nret\n",
    ),
    "new-empty-line.test": Case("  ; CHECK: one\n+ ; CHECK-EMPTY:\n  ; CHECK-NEXT: two", "one\n\ntwo\n"),
    "line-is-gone.test": Case(
        "  ; CHECK: load r1\n- ; CHECK-NEXT: nop\n  ; CHECK-NEXT: add r1\n  ; CHECK-NEXT: ret", "load r1\nadd r1\nret\n"
    ),
    "another-order.test": Case(
        """
          ; CHECK: push
        + ; CHECK-NEXT: load {{r.}}
          ; CHECK-NEXT: add r2
        - ; CHECK-NEXT: load {{r.}}
          ; CHECK-NEXT: ret
        """,
        "push\nload r1\nadd r2\nret\n",
    ),
    "shared-check.test": Case(
        f"""{TWO_RUN_LINES}
          ; ALL: load a0
        - ; ALL: op srai a0, a0
        + ; BASE: op srai a0, a0
        + ; EXT: op sext a0, a0
          ; BASE: ret
          ; EXT: ret
        """,
        "load a0\nop srai a0, a0\nret\n",
    ),
    "full-lines.test": Case(
        """
          ; RUN: tool %s | FileCheck %s --match-full-lines
        - ; CHECK: add r1, r2
        + ; CHECK: add r1, r2, r3
        """,
        "add r1, r2, r3\n",
    ),
    "python-filecheck.test": Case(
        """
          // RUN: tool %s | filecheck %s
        - // CHECK: %{{\\d+}} = constant dense<[[1, 2]]> : i32
        + // CHECK: %{{\\d+}} = constant dense<[[1, 2]]> : i64
        """,
        "%0 = constant dense<[[1, 2]]> : i64\n",
    ),
    "swapped-operands.test": Case("- ; CHECK: sub i32 %a, %b\n+ ; CHECK: sub i32 %b, %a", "sub i32 %b, %a\n"),
    "text-that-lit-or-c-would-read.test": Case(
        """
          ; CHECK: one
        + ; CHECK-NEXT: RUN{{:}} false
          ; CHECK-NEXT: two
        + ; CHECK-NEXT: END{{\\.}}
          ; CHECK-NEXT: three
        + ; CHECK-NEXT: a *{{/}} b {{\\\\}}
          ; CHECK-NEXT: four
        """,
        "one\nRUN: false\ntwo\nEND.\nthree\na */ b \\\nfour\n",
    ),
    "reworded-error.test": Case(
        "- ; CHECK: 3:1: error: use of unknown name x\n+ ; CHECK: 3:1: error: use of undeclared name x",
        "3:1: error: use of undeclared name x\n",
    ),
}

LEFT = {
    "not-fires.test": Case(
        "; CHECK: add r1, 1\n; CHECK-NOT: div\n; CHECK: ret", "add r1, 2\ndiv\nret\n", refusal="3: forbids"
    ),
    "new-line-would-hide-a-not.test": Case(
        "; RUN: tool %s | FileCheck %s --implicit-check-not=div\n; CHECK: add\n; CHECK-NEXT: sub\n; CHECK-NEXT: mul",
        "add\ndiv\nsub\nmul\n",
        refusal="1: forbids",
    ),
    "only-load-is-gone.test": Case(
        "; CHECK-LABEL: @f(\n; CHECK-NEXT: entry:\n; CHECK-NEXT: load\n; CHECK-NEXT: ret void",
        "@f(\nentry:\nret void\n",
        refusal="4: has lost what most",
    ),
    "dead-code-is-back.test": Case(
        "; CHECK-LABEL: @f(\n; CHECK-NEXT: entry:\n; CHECK-NEXT: ret void",
        "@f(\nentry:\nstore i8 0\nret void\n",
        refusal="4: no code is left",
    ),
    "another-operation.test": Case("; CHECK: shl i32 %x, 3", "mul i32 %x, 3\n", refusal="2: has lost what most"),
    "no-longer-constant.test": Case("; CHECK: ret i32 0", "ret i32 %sum\n", refusal="2: has lost what most"),
    "opposite.test": Case("; CHECK: ret i1 true", "ret i1 false\n", refusal="2: the opposite"),
    "negated.test": Case("; CHECK: the loop is safe", "the loop is unsafe\n", refusal="2: the opposite"),
    "negated-verb.test": Case("; CHECK: f can be inlined", "f can't be inlined\n", refusal="2: the opposite"),
    "now-fails.test": Case("; CHECK: test alpha: PASS", "test alpha: FAIL\n", refusal="2: the opposite"),
    "now-an-error.test": Case("; CHECK: in.s: warning: bad name", "in.s: error: bad name\n", refusal="2: the opposite"),
    "new-error.test": Case("; CHECK: one\n; CHECK-NEXT: two", "one\nerror: bad\ntwo\n", refusal="3: a new error"),
    "not-volatile.test": Case("; CHECK: store volatile i32 0", "store i32 0\n", refusal="2: no longer volatile"),
    "now-poison.test": Case("; CHECK: ret i32 %x", "ret i32 poison\n", refusal="2: has lost what most"),
    "now-undef.test": Case("; CHECK: ret i32 0", "ret i32 undef\n", refusal="2: has lost what most"),
    "another-callee.test": Case("; CHECK: call void @lock()", "call void @init()\n", refusal="2: has lost what most"),
    "another-operation-of-a-dialect.test": Case(
        "; CHECK: arith.addi %a, %b : i32", "arith.muli %a, %b : i32\n", refusal="2: has lost what most"
    ),
    "another-operation-after-a-name.test": Case(
        "; CHECK: %1:gr32 = SHL32ri %0, 3", "%1:gr32 = IMUL32rri %0, 8\n", refusal="2: has lost what most"
    ),
    "in-another-function.test": Case(
        "; CHECK: define @f\n; CHECK: store 1\n; CHECK: define @g",
        "define @f\ndefine @g\nstore 1\n",
        refusal="3: another function",
    ),
    "not-would-go-stale.test": Case(
        "; CHECK: load i32, ptr\n; CHECK-NOT: load i32",
        "load i64, ptr\nload i64, ptr\n",
        refusal="2: forbids more",
    ),
    "plain-check-is-gone.test": Case(
        "; CHECK: add\n; CHECK: fence acquire\n; CHECK: sub\n; CHECK: mul", "add\nsub\nmul\n", refusal="3: no line like"
    ),
    "no-longer-hoisted.test": Case(
        "; CHECK: call\n; CHECK: load\n; CHECK: loop:\n; CHECK: add\n; CHECK: icmp",
        "call\nloop:\nload\nadd\nicmp\n",
        refusal="3: another block",
    ),
    "another-error.test": Case(
        "; CHECK: in.s:3:1: error: bad register", "in.s:3:1: error: unexpected token\n", refusal="2: no longer given"
    ),
    "one-error-less.test": Case(
        "; CHECK: error: first\n; CHECK-NEXT: error: second\n; CHECK-NEXT: error: third",
        "error: first\nerror: third\n",
        refusal="3: no longer given",
    ),
    "two-places.test": Case("; CHECK: add r1, r2, 4", "add r1, r2, 5\nadd r1, r2, 6\n", refusal="2: two ways"),
    "label-is-gone.test": Case(
        "; CHECK-LABEL: define void @f(\n; CHECK: ret", "define void @g(\nret\n", refusal="2: no such label"
    ),
    "fewer-than-counted.test": Case("; CHECK-COUNT-3: push", "push\npush\n", refusal="2: no line like"),
    "no-prefix-of-their-own.test": Case(
        "; RUN: tool %s | FileCheck %s\n; RUN: tool %s | sed s/4/8/ | FileCheck %s\n; CHECK: align to 4",
        "align to 4\n",
        refusal="3: no prefixes that tell them apart",
    ),
    "whole-or-not-at-all.test": Case(
        "; CHECK-LABEL: f:\n; CHECK: add r1, 1\n; CHECK-LABEL: g:\n; CHECK: fence",
        "f:\nadd r1, 2\ng:\nret\n",
        refusal="5: no line like",
    ),
    "tool-fails.test": Case(
        "; RUN: sh -c 'echo add r1, 2; exit 3' | FileCheck %s\n; CHECK: add r1, 1", refusal="1: exit status 3"
    ),
    "tool-ignores-the-processor.test": Case(
        """
        ; RUN: sh -c "echo \\"'z9' is not a recognized processor for this target\\" >&2; echo add 2" | FileCheck %s
        ; CHECK: add 1
        """,
        refusal="1: the tool ignores",
    ),
    "path-of-this-machine.test": Case(
        "; RUN: printf 'one\\n%S\\ntwo\\n' | FileCheck %s\n; CHECK: one\n; CHECK-NEXT: two",
        refusal="2: a path or an address",
    ),
    "only-if-cut-short.test": Case(
        "; CHECK: could not open the file x now", "could not open the file /a/b/c/d/e/f now\n", refusal="2: looser"
    ),
    "would-be-a-run-line.test": Case("; CHECK: a step GO: ls", "a step RUN: ls\n", refusal="2: lit would run"),
    "broken-check.test": Case("; CHECK: add {{r1", "add r1\n", refusal="2: regex"),
}


@pytest.fixture(scope="module")
def mended(make_suite):
    suite = make_suite({**MENDED, **LEFT})
    return suite, suite.litcheck("mend", ".")


@pytest.mark.parametrize("name", [*MENDED, *LEFT])
def test_outcome(mended, name):
    suite, done = mended
    suite.assert_outcome(name, {**MENDED, **LEFT}[name], done.stdout)


def test_the_count_and_the_status(mended):
    _, done = mended
    assert done.stdout.endswith(f"\n{len(MENDED)} mended; {len(LEFT)} not mended\n")
    assert done.returncode == 1


def test_the_mended_tests_pass_under_stock_lit_and_filecheck(mended, llvm_bin, tmp_path):
    suite, _ = mended
    tools = os.pathsep.join(map(str, [suite.folder / "new", llvm_bin, os.path.dirname(sys.executable), ""]))
    (tmp_path / "lit.cfg").write_text(
        "import lit.formats\n"
        "config.test_format = lit.formats.ShTest()\n"
        "config.suffixes = ['.test']\n"
        f"config.environment['PATH'] = {tools!r} + config.environment['PATH']\n"
    )
    for name in MENDED:
        (tmp_path / name).write_bytes((suite.folder / name).read_bytes())
    done = subprocess.run([sys.executable, "-c", LIT, "-v", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0 and f"Passed: {len(MENDED)} " in done.stdout, done.stdout
