"""Each case is one line of a test of its own; a whole table is linted in one run."""

HEAD = "; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,GFX9,CHECK-FAST\n; CHECK-LABEL: @f(\n"
TYPOS = {
    "misspelt-directive": [
        "; CHECK-LABLE: @g(",
        "; CHECK-NXET: ret",
        "; CHECK-NEX: ret",
        "; CHECK-SMAE: i32",
        "; CHEKC: ret",
        "; CHCK-NEXT: ret",
        "; CHECK_NEXT: ret",
        "; CHECKNEXT: ret",
        "; CHECK NEXT: ret",
        "; CHECK--NEXT: ret",
        "; CHECK- NEXT: ret",
        "; CHECK-DAG-LABEL: @g(",
        "; CHECK-LABEL-FAST: @g(",
        "; CHECK-COUNT3: add",
        "; CHECK{LITERL}: [[x]]",
        "; GFX9-DGA: v_mov",
        "  ret void ; CHECK-NETX: ret",
        "; RNU: opt %s",
        "; REQUIRE: asserts",
        "; ALLOW_RETRY: 2",
        "; X-FAIL: *",
        "; CHECK\u2013NEXT: ret",
        "; \u0421HECK: ret",
        "; CHECK\u00a0: ret",
        "; RUN\u200b: opt %s",
        ";\u00a0CHECK-NXET: ret",
        "; CHECK{LITERAL}-NEXT: [[x]]",
        "; CHECK(LITERAL): [[x]]",
        "; CHECK-NOT: CHECK-NOT: add",
    ],
    "wrong-case": [
        "; CHECK-next: ret",
        "; CHeCK: done",
        "; check-not: done",
        "; Check: ret i32 %x",
        "; gfx9-NEXT: s_endpgm",
        "; Run: opt %s",
        "; Requires: asserts",
    ],
    "missing-colon": [
        "; CHECK-NOT add i32",
        "; CHECK ret i32 %x",
        "; CHECK unreachable",
        "; CHECK-NEXT; ret",
        "; CHECK : ret",
        "; CHECK-EMPTY",
        "; CHECK-COUNT-2 add",
        "; CHECK-NEXT\uff1a ret",
        "; GFX9 v_mov_b32 v0, 0",
        "; RUN opt %s",
        "; XFAIL *",
        "; CHECK-NEXT. ret i32",
        "; CHECK-NEXT- ret i32",
        "; CHECK, ret i32 %x",
        "; CHECK-LABEL@g(",
        "; CHECK{LITERAL} [[x]]",
    ],
    "unused-prefix": [
        "; KEPT-NEXT: ret",
        "; GFX8: s_endpgm",
        "; CHECK-SLOW: done",
        "; VI: v_add {{v[0-9]+}}",
        "; SI: ds_write2_b32",
        "; lower-LABEL: @g(",
    ],
    "regex-escape": [
        r"; CHECK-NOT: {{\d+}}",
        r"; CHECK: [[X:%\w+]]",
        r"; CHECK: a{{[\s]}}b",
        r"; CHECK: {{\\\d}}",
        r"; CHECK-NOT: {{\x41}}",
        "; CHECK-NOT: {{a[:digit:]+}}",
        r"; RUN: opt %s | FileCheck %s --implicit-check-not='r{{\d}}'",
    ],
    "regex-outside-braces": ["; CHECK-NOT: call .* @g", "; CHECK-NOT: %[0-9]+ = phi", "; GFX9-NOT: {.*} {{x}}"],
    "skipped-filecheck": ["; RUN: opt %s || FileCheck %s", "; RUN: opt %s > FileCheck %s"],
    "misspelt-feature": [
        "; REQUIRES: assert",
        "; REQUIRES: asserts && x86-registerd-target",
        "; REQUIRES: x86_64-registered-target",
        "; REQUIRES: registered-x86-target",
        "; UNSUPPORTED: system_windows",
        "; XFAIL: System-Linux",
        "; UNSUPPORTED: windows",
        "; REQUIRES: assertions",
    ],
    "unreadable-test": ["; RUN: opt %s \\", "; REQUIRES: a b", "; UNSUPPORTED: *", "; RUN: opt 'unclosed"],
}
HARMLESS = [
    "; Check that the add is gone.",
    "; Check: the add is gone.",
    "; check: no crash",
    "; CHECK that %x is not used twice",
    "; CHECK lines below were written by hand.",
    "; CHECK-NOT would be too weak here.",
    "; CHECK-NEXT, as above.",
    "; GFX9 has no v_mac_f32.",
    "; GFX9 only",
    "; GFX9, which is why it is_odd",
    "; NOTE: uses %x",
    "; TODO: fold %x",
    "; PR1234: crash in @f",
    "; NB: the order matters",
    "; OSS-Fuzz: https://example.org/1",
    "; AVX: this is slower there",
    "; RV32F: Standard Extension, Version 2.0",
    "; COM: CHECK-NXET: off",
    "; XCHECK: ret i32 %x",
    "; XGFX9-NEXT: s_endpgm",
    "; FIXME-CHECK-NEXT: ret",
    "; CHECK-DISABLED: ret i32 %x",
    "; XUN: opt %s",
    "; RUNX: opt %s",
    "; Run the pass twice on %s",
    "; Requires: a loop that is rotated",
    "; Requires alignment",
    "; CHECK-NEXT: ; KEPT-NEXT: in a pattern",
    "; CHECK{LITERAL}: {{\\d}}",
    "; CHECK-COUNT-3: add",
    r"; CHECK-NOT: work\dir {{work\\dir}} {{\(\)}}",
    "; CHECK-NOT: call {{.*}} @g([[X:.*]], ...*)",
    "; CHECK: a .* in a positive check fails by itself",
    "; REQUIRES: system-windows, msan, riscv-registered-target, our-own-feature, target={{.*}}",
    "; RUN: not opt %s 2> %t || FileCheck %s < %t",
    "CHECK.exit:",
    ";\u00a0CHECK: found all the same",
    "; XFAIL: *",
    "; CHECK-NOT: warning: unused",
    r"; CHECK: {{[[:digit:]]+ [^_[:alpha:][:space:]] \[:digit:]}} [[X:[[:alnum:]]+]] [:digit:]",
]


def test_each_slip_is_reported_under_its_rule(lint):
    cases = [(rule, line) for rule, lines in TYPOS.items() for line in lines]
    done = lint({f"{n}.ll": f"{HEAD}{line}\n" for n, (_, line) in enumerate(cases)})
    found = {(rule, cases[int(name[:-3])][1], at) for name, at, rule in done.found}
    assert found == {(rule, line, 3) for rule, line in cases}
    assert done.returncode == 1


def test_prose_and_deliberate_forms_are_left_alone(lint):
    done = lint({f"{n}.ll": f"{HEAD}{line}\n" for n, line in enumerate(HARMLESS)})
    assert [HARMLESS[int(name[:-3])] for name, _, _ in done.found] == []
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_an_unused_prefix_is_reported_once_with_its_count(lint):
    done = lint({"a.ll": HEAD + "; CHECK-SDAG: a\n; CHECK-SDAG-NEXT: b\n; CHECK-SDAG-NEXT: c\n"})
    assert done.found == [("a.ll", 3, "unused-prefix")]
    assert "'CHECK-SDAG', so its 3 lines are never checked" in done.stdout


def test_checks_with_no_filecheck_or_a_disabled_one(lint):
    done = lint(
        {
            "none.ll": "; RUN: opt %s\n; CHECK: ret\n",
            "off.ll": HEAD + "; XUN: llc %s | FileCheck -check-prefix=VI %s\n; VI: nop\n",
        }
    )
    assert done.found == [("none.ll", 2, "unused-prefix"), ("off.ll", 4, "disabled-run-line")]
    assert "no RUN line calls FileCheck" in done.stdout


def test_every_way_to_select_a_prefix_counts(lint):
    checks = "; KEPT-LABEL: @f(\n"
    done = lint(
        {
            "branch.ll": "; RUN: %if absent %{ opt %s | FileCheck %s --check-prefix=KEPT %}\n" + checks,
            "defined.ll": "; DEFINE: %{p} = KEPT\n; RUN: opt %s | FileCheck %s --check-prefix=%{p}\n" + checks,
            "skipped.ll": "; REQUIRES: absent\n; RUN: opt %s | FileCheck %s -check-prefix KEPT\n" + checks,
            "shell.ll": "; RUN: sh -c 'opt %s | FileCheck %s --check-prefix=KEPT'\n" + checks,
            "unknown.ll": "; RUN: %compile-and-check\n; CHECK: ret\n",
            "capitals.ll": "; RUN: ROUNDTRIP\n; CHECK: {{\\d}}\n" + checks,
            "inner.ll": "; RUN: split-file %s %t\n; END.\n; RUN: FileCheck %s --check-prefix=KEPT\n" + checks,
            "lent.ll": HEAD + checks,
            "below/borrower.ll": "; RUN: opt %s | FileCheck \\\n; RUN: --check-prefix=KEPT %S/../lent.ll\n",
        }
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_the_filecheck_of_pypi_has_pythons_escapes(lint):
    runs = "; RUN: tool %s | filecheck %s\n; RUN: tool %s | FileCheck %s --check-prefix=POSIX\n"
    assert lint({"a.ll": runs + "; CHECK: {{\\d}}\n; POSIX: {{\\d}}\n"}).found == [("a.ll", 4, "regex-escape")]


def test_other_comment_styles(lint):
    body = "{0}RUN: tool %s | FileCheck %s\n{0}CHECK: a\n{0}CHECK-NXET: b\nName: YAML\n"
    leaders = {"a.mlir": "// ", "b.mir": "# ", "c.test": "", "d.test": "@ ", "e.test": "-- ", "f.test": "/* "}
    done = lint({name: body.format(leader) for name, leader in leaders.items()})
    assert done.found == [(name, 3, "misspelt-directive") for name in leaders]


def test_features_of_the_suite_are_known_and_no_probe_is_run(lint, tmp_path):
    done = lint(
        {
            "litcheck.yaml": f"features: [shells]\nprobes:\n  polly-pass: {{run: touch {tmp_path}/ran}}\n",
            "a.ll": "; RUN: true\n; REQUIRES: shells, polly-pass\n; REQUIRES: poly-pass\n; END.\n; REQUIRES: assert\n",
        }
    )
    assert done.found == [("a.ll", 3, "misspelt-feature")]
    assert not (tmp_path / "ran").exists()


def test_a_run_line_after_the_end_is_reported(lint):
    done = lint({"a.ll": HEAD + "; Now for the BACKEND.\n\n; RUN: llc %s\n", "b.ll": HEAD + "; CHECK: x\n; END.\n"})
    assert done.found == [("a.ll", 5, "disabled-run-line")]
    assert "'END.' in line 3" in done.stdout


def test_a_short_feature_is_a_slip_only_where_the_suite_uses_long_ones(lint):
    test = "; RUN: true\n; REQUIRES: x86\n"
    done = lint(
        {
            "long/litcheck.yaml": "features: [arm-registered-target]\n",
            "long/a.ll": test,
            "short/litcheck.yaml": "features: [arm-registered-target, arm]\n",
            "short/a.ll": test,
        },
        "long",
        "short",
    )
    assert done.found == [("long/a.ll", 2, "misspelt-feature")]


def test_a_prefix_may_start_a_line_of_prose(lint):
    run = "// RUN: echo a | FileCheck %s --check-prefix=many\n// many: a\n"
    prose = "// This holds for a unit that has\n// many Blocks of i32 values.\n"
    files = {"prose.test": run + prose, "check.test": run + prose.replace("Blocks of i32 values.", "%x = add")}
    assert lint(files).found == [("check.test", 4, "missing-colon")]


def test_a_prefix_that_is_a_directive(lint):
    files = {
        "one.ll": "; RUN: opt %s | FileCheck %s --check-prefixes=A,A-NOT\n; A: x\n; A-NOT: y\n",
        "two.ll": "; RUN: true\n; RUN: opt %s | FileCheck %s --check-prefix=CHECK-NEXT\n; CHECK-NEXT: y\n",
        "fine.ll": "; RUN: opt %s | FileCheck %s --check-prefixes=S-DAG,GISEL\n; S-DAG: y\n; GISEL: x\n",
    }
    assert lint(files).found == [("one.ll", 1, "prefix-is-directive"), ("two.ll", 2, "prefix-is-directive")]


def test_a_pipe_into_a_filecheck_that_reads_a_file(lint):
    commands = {
        "typo.ll": "opt %s -o %t | FileCheck %s --input-file=%t",
        "redirected.ll": "opt %s > %t | not FileCheck %s -input-file %t",
        "other.ll": "opt %s | FileCheck %s --input-file=%t",
        "meant.ll": "opt %s -o %t && FileCheck %s --input-file=%t | cat",
        "stdin.ll": "opt %s | FileCheck %s --input-file=/dev/stdin",
        "checks.ll": "cat %s | FileCheck - --input-file=%t",
    }
    done = lint({name: f"; RUN: {command}\n; CHECK: x\n" for name, command in commands.items()})
    assert done.found == [(name, 1, "ignored-pipe") for name in ("other.ll", "redirected.ll", "typo.ll")]
    assert done.stdout.count("'|' should be '&&'") == 2


def test_a_variable_that_captures_nothing(lint):
    run = (
        "; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,A\n; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,B\n"
    )
    files = {
        "empty.ll": run + "; CHECK: [[X:]] = add\n; CHECK: ret [[X]]\n",
        "numeric.ll": run + "; CHECK: [[#X:]] = add\n",
        "literal.ll": run + "; CHECK{LITERAL}: [[X:]]\n",
        "optional.ll": run + "; A: add [[FLAG:nsw ]]i8\n; B: add [[FLAG:]]i8\n; CHECK: sub [[FLAG]]i8\n",
    }
    assert lint(files).found == [("empty.ll", 3, "empty-capture")]


def test_documentation_is_no_check(lint):
    head = "// RUN: opt %s | FileCheck %s --check-prefixes=CHECK,GFX9\n// CHECK: x\n"
    prose = [
        "/// RLWE: (a, b) with b = a * s + e",
        "/// GFX8: no packed math, so two v_add_f16",
        "/// GFX9 v_pk_add_f16 instead",
        "/// CHECK-NEXT keeps them together",
        "/// Requires: asserts",
        "//! SSA: %0 dominates %1",
        "## ABI: [[nodiscard]] first",
        "// Each value is defined once in this form, known as\n// SSA: %0 never changes",
    ]
    checks = [
        "/// CHECK-NXET: ret",
        "/// GFX8-NEXT: v_add_f16",
        "/// CHECK: y\n/// GFX8: v_add_f16",
        "// SSA: %0 = add",
    ]
    assert lint({f"prose{at}.ll": f"{head}{line}\n" for at, line in enumerate(prose)}).found == []
    found = lint({f"check{at}.ll": f"{head}{line}\n" for at, line in enumerate(checks)}).found
    assert [name for name, _, _ in found] == [f"check{at}.ll" for at in range(len(checks))]


def test_checks_that_no_filecheck_reads(lint):
    split = "; RUN: split-file %s %t\n; RUN: opt %t/a | FileCheck %t/a\n; CHECK: lost\n;--- a\n; CHECK: read\n"
    files = {
        "other.txt": "CHECK: x\n",
        "elsewhere.ll": "; RUN: opt %s | FileCheck %S/other.txt\n; CHECK: x\n; CHECK: y\n",
        "both.ll": "; RUN: opt %s | FileCheck %S/other.txt\n; RUN: opt %s | FileCheck %s\n; CHECK: x\n",
        "derived.ll": "; RUN: sed s/a/b/ %s > %t\n; RUN: opt %s | FileCheck %t\n; CHECK: x\n",
        "parts.ll": split,
        "whole.ll": split.replace("FileCheck %t/a", "FileCheck %s"),
    }
    assert lint(files).found == [("elsewhere.ll", 2, "unread-checks"), ("parts.ll", 3, "unread-checks")]


def test_a_file_that_its_suite_does_not_collect(lint):
    test = "; RUN: opt %s\n"
    files = {
        "litcheck.yaml": "suffixes: [.ll]\nexcludes: [parked]\n",
        "a.ll": "; RUN: opt %S/helper.ir %s.in\n",
        **dict.fromkeys(["lost.l", "helper.ir", "a.ll.in", "a.ll.orig", "Inputs/b.l", "parked/c.l"], test),
        "notes.txt": "RUN: is how a test starts\n",
    }
    assert lint(files).found == lint({}, "--only-tests", *files).found == [("lost.l", 1, "uncollected-test")]
    assert lint({}, "--ignore=uncollected-test", ".").returncode == 0
