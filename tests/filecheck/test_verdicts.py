"""Each rule, with an input that passes and one that fails. LLVM's FileCheck must say the same, byte for byte."""

import pytest

RULES = {
    "in order": ("CHECK: a\nCHECK: b\n", "a b", "b a"),
    "next": ("CHECK: a\nCHECK-NEXT: b\n", "a\nb", "a\n\nb"),
    "next is not same": ("CHECK: a\nCHECK-NEXT: b\n", "a\nb", "a b\nb"),
    "same": ("CHECK: a\nCHECK-SAME: b\n", "a b", "a\nb"),
    "empty": ("CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b\n", "a\n\nb", "a\n \nb"),
    "not": ("CHECK: a\nCHECK-NOT: x\nCHECK: b\n", "x a b x", "a x b"),
    "dag": ("CHECK-DAG: a\nCHECK-DAG: b\nCHECK: c\n", "b a c", "b c a"),
    "dags do not overlap": ("CHECK-DAG: a\nCHECK-DAG: a\nCHECK-DAG: a\n", "a a a", "a a"),
    "not between dags": ("CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b\n", "a b x", "a x b"),
    "label": ("CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g\n", "f a g", "f g a"),
    "count": ("CHECK-COUNT-3: a\n", "aaa", "aa"),
    "literal": ("CHECK{LITERAL}: [[a]]\n", "[[a]]", "a"),
    "comment": ("COM: CHECK: x\nRUN: CHECK: y\nCHECK: a\n", "a", "x y"),
    "prefix inside a word": ("XCHECK: x\nA-CHECK: x\nA.CHECK: a\n", "a", "x"),
    "blanks": ("CHECK: a  b\n", "a\t b", "ab"),
    "CRLF": ("CHECK: a{{$}}\r\nCHECK-EMPTY:\r\n", "a\r\n\r\n", "a\r\r\n"),
    "a lone CR ends a line": ("CHECK: a\nCHECK-NEXT: b\n", "a\rb", "a\r\rb"),
    "byte-order mark": ("\ufeffCHECK: é", "é", "e"),
    "NUL and bytes that are not UTF-8": (b"CHECK: a\0{{.}}\xff\n", b"a\0\0\xff", b"a\0\xff"),
    "a suffix that ends the file is its own pattern": ("CHECK:", "a:", "a"),
    "variable": ("CHECK: [[X:[a-z]+]]=\nCHECK: <[[X]]>\n", "ab= <ab>", "ab= <a>"),
    "a value is literal": ("CHECK: [[X:.+]]!\nCHECK: <[[X]]{{a|b}}>\n", "a.! <a.a>", "a.! <axa>"),
    "a value may span lines": ("CHECK: [[X:a[[:space:]]b]]\nCHECK: <[[X]]>\n", "a\nb <a\nb>", "a\nb <a b>"),
    "back-reference": ("CHECK: <[[X:[a-z]+]] [[X]]>\n", "<a b> <b b>", "<a b>"),
    "nothing but an empty variable": ("CHECK: <[[X:a*]]>\nCHECK: [[X]]\n", "<a> a", "<> a"),
    "longest alternative": ("CHECK: [[X:a|ab]]\nCHECK: <[[X]]>\n", "ab <ab>", "ab <a>"),
    "earlier repetitions first": ("CHECK: [[X:a*]]{{a*}}b\nCHECK: <[[X]]>\n", "aab <aa>", "aab <a>"),
    "a choice that can be empty hides its start": ("CHECK: [[X:a*|b]]c\nCHECK: <[[X]]>\n", "bc <>", "bc <b>"),
    "no Perl classes": ("CHECK: {{\\d}}\n", "d", "1"),
    "no numbered references in braces": ("CHECK: {{(a)\\g{1}x}}\n", "agx", "aax"),
    "a negated class stays on its line": ("CHECK: a{{[^x]*}}b\n", "a b", "a\nb"),
    "word anchors": ("CHECK: {{[[:<:]]a[[:>:]]}}\n", "b a", "ba"),
    "no line anchor after a word anchor": ("CHECK: {{a[[:>:]]$|b}}\n", "b", "a\n"),
    "a line starts where the last match ended": ("CHECK: a\nCHECK-SAME: {{^}}b\n", "ab", "a b"),
    "numbers": ("CHECK: [[#N:]]\nCHECK: <[[#N+1]]>\n", "9 <10>", "9 <9>"),
    "formats": ("CHECK: [[#%#.4x,N:]]\nCHECK: <[[#mul(N,2)]]>\n", "0x00ff <0x01fe>", "0x00ff <0x1fe>"),
    "division rounds towards zero": ("CHECK: <[[#%d,div(-7,2)]]>\n", "<-3>", "<-4>"),
    "numbers have no bound": ("CHECK: [[#N:]]\nCHECK: <[[#N+1]]>\n", f"{'9' * 700} <1{'0' * 700}>", "9 <1>"),
    "a negative number is not unsigned": ("CHECK: [[#N:]]\nCHECK: [[#N-2]]\n", "2 0", "1 -1"),
    "division by zero": ("CHECK: [[#N:]]\nCHECK: [[#div(1,N)]]\n", "1 1", "0 1"),
    "line": ("\nCHECK: <[[@LINE+1]] [[#@LINE]]>\n", "<3 2>", "<2 2>"),
    "full lines": ("CHECK: a\n", " a \n", "a b", "--match-full-lines"),
    "strict": ("CHECK:a  b\n", "a  b", "a b", "--strict-whitespace"),
    "strict full lines": ("CHECK: a\n", " a", "a", "--strict-whitespace", "--match-full-lines"),
    "case": ("CHECK: a{{[^b]}}\n", "AC", "AB", "--ignore-case"),
    "overlap": ("CHECK-DAG: a\nCHECK-DAG: a\n", "a", "b", "--allow-deprecated-dag-overlap"),
    "implicit": ("CHECK: a x\n", "a x", "a x x", "--implicit-check-not=x"),
    "defines": ("CHECK: [[S]] [[#N]]\n", "a b 1f", "a b 31", "-DS=a b", "-D#%x,N=30+1"),
    "prefixes": ("A: a\nB: b\nCHECK: c\n", "a b", "a c", "-check-prefix", "A", "--check-prefixes=B"),
    "scope": ("CHECK: [[$G:.]]\nCHECK-LABEL: f\nCHECK: [[$G]]\n", "a f a", "a f b", "--enable-var-scope"),
}


@pytest.mark.parametrize("rule", RULES)
def test_rule(agreed, rule):
    checks, passing, failing, *flags = RULES[rule]
    assert agreed(checks, passing, *flags, "-vv", "--dump-input=always").status == 0
    assert agreed(checks, failing, *flags).status == 1


def test_a_local_variable_ends_at_a_label(agreed):
    reply = agreed("CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK-NOT: [[X]]\n", "a f", "--enable-var-scope")
    assert reply.status == 1
    assert b"checks:3:14: error: undefined variable: X" in reply.stderr


def test_every_labelled_block_is_checked_after_a_failure(agreed):
    reply = agreed("CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g\nCHECK: b\n", "f\ng\n", "--dump-input=never")
    assert reply.stderr.count(b"error: ") == 2


@pytest.mark.parametrize("lines", ["all", "annotation-full", "annotation", "error"])
@pytest.mark.parametrize("color", ["--color", "--color=false"])
def test_dump(agreed, lines, color):
    text = "start\n" + "filler\n" * 9 + "value = 12\n" + "filler\n" * 9 + "valve = 13\n" + "filler\n" * 9
    checks = "CHECK: start\nCHECK: value = [[#N:]]\nCHECK: value = [[#N+1]]\n"
    reply = agreed(checks, text, "-v", f"--dump-input-filter={lines}", "--dump-input-context=1", color)
    assert b"possible intended match" in reply.stderr


def test_a_capture_around_a_lone_carriage_return_is_one_place_in_the_dump(agreed):
    reply = agreed("CHECK: , [[X:.*]]\n", ", ,\r b\n", "-v", "--dump-input=always")
    assert b"\ncheck:1'1             captured var" in reply.stderr


def test_an_empty_back_reference_matches_after_the_last_line(agreed):
    assert agreed("CHECK: [[X:a*]][[X]]\n", "b\n", "--match-full-lines").status == 0
    assert agreed("CHECK: [[X:a*]][[X]]\n", "b", "--match-full-lines").status == 1
