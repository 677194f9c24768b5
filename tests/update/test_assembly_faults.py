"""Where update_llc_test_checks.py and update_mir_test_checks.py lose checks, fail their own test, or crash."""

import pytest

CONSTANTS = ["s/\\b(41|0x29)\\b/9/", "s/\\b(73|0x49)\\b/9/"]
MIR_RUN = "# RUN: llc -mtriple=x86_64 -run-pass=none -o - %s | FileCheck %s\n"
DEBUG_INFO = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, scopeLine: 1, unit: !0, type: !4, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
"""


def run(flags):
    return f"; RUN: llc {flags} < %s | FileCheck %s\n"


def functions(first="i32 @f()", second="i32 @g()"):
    return f"define {first} {{\n  ret i32 41\n}}\n\ndefine {second} {{\n  ret i32 73\n}}\n"


def machine_function(name, value, end="...\n"):
    return f"---\nname: {name}\nbody: |\n  bb.0:\n    $eax = MOV32ri {value}\n    RET64 $eax\n{end}"


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        pytest.param("-mtriple=x86_64", functions("i32 @f() !dbg !3") + DEBUG_INFO, id="1-x86-debug-line"),
        pytest.param("-mtriple=armv7", functions("i32 @f.part()"), id="2-arm-dot"),
        pytest.param("-mtriple=armv7-linux -relocation-model=pic", functions("dso_local i32 @f()"), id="2-arm-alias"),
        pytest.param("-mtriple=powerpc64le", functions("i32 @f.part()"), id="2-powerpc-dot"),
        pytest.param("-mtriple=riscv64", functions("i32 @f() !dbg !3") + DEBUG_INFO, id="2-riscv-debug-line"),
        pytest.param("-mtriple=x86_64", functions("private i32 @f()"), id="3-private"),
        pytest.param("-mtriple=i686-windows", functions("x86_stdcallcc i32 @f(i32 %x)"), id="3-decorated"),
        pytest.param("-mtriple=aarch64", functions('i32 @"a b"()'), id="3-quoted"),
        pytest.param("-mtriple=aarch64 -asm-verbose=false", functions(), id="3-no-comments"),
        pytest.param("-mtriple=arm64-apple-darwin", functions(), id="4-apple"),
        pytest.param("-mtriple=armv7-apple-darwin", functions(), id="4-armv7-darwin"),
        pytest.param("-march=arm", functions(), id="4-march"),
        pytest.param("-mtriple=x86_64", functions().replace("41\n}", "41\n} ; end"), id="6-no-lone-brace"),
        pytest.param("-mtriple=thumbv7s-apple-darwin", functions(), id="9-no-jump-table"),
        pytest.param("-mtriple=thumb-macho", functions("i32 @f() nounwind"), id="9-no-cfi"),
        pytest.param("", functions(), id="17-no-triple"),
        pytest.param("-mtriple=xcore", functions(), id="17-unlisted-triple"),
        pytest.param("-mtriple='x86_64'", functions(), id="17-quoted-triple"),
    ],
)
def test_every_function_is_found(subject, flags, text):
    subject(run(flags) + text).becomes_sound(catches=CONSTANTS)


def test_every_spirv_function(subject):
    text = "".join(f"define i32 @{op}s(i32 %x) {{\n  %r = {op} i32 %x, %x\n  ret i32 %r\n}}\n" for op in ("add", "mul"))
    subject(run("-O0 -mtriple=spirv64") + text).becomes_sound(catches=["s/OpIAdd/OpISub/", "s/OpIMul/OpISub/"])


@pytest.mark.parametrize(
    "first",
    [machine_function("f", 41, end=""), machine_function("'a b'", 41), machine_function("a$b", 41)],
    ids=["7-no-closing-dots", "7-quoted", "19-dollar"],
)
def test_every_machine_function_is_found(subject, first):
    subject(MIR_RUN + first + machine_function("g", 73), name="t.mir").becomes_sound(catches=CONSTANTS)


def test_a_machine_function_with_no_instructions(subject):
    test = subject(MIR_RUN + "---\nname: f\nbody: |\n  bb.0:\n...\n" + machine_function("g", 73), name="t.mir")
    test.becomes_sound(catches=CONSTANTS[1:])


def test_a_function_named_stress_keeps_one_line_only_where_upstream_left_it_so(subject):
    text = run("-mtriple=x86_64") + functions("i32 @stress()")
    test = subject(text, generated_by="llc_test_checks.py")
    assert "does not check `movl $41, %eax` in stress" in test.becomes_sound().stderr
    assert "; CHECK-LABEL: stress:\n; CHECK:         retq\n" in test.text
    subject(text).becomes_sound(catches=CONSTANTS)


def test_braces_and_brackets_in_assembly_stay_text(subject):
    test = subject(run("-mtriple=nvptx64") + 'define void @f() {\n  call void asm "[[x]] {{a}}", ""()\n  ret void\n}\n')
    test.becomes_sound(catches=["s/[[][[]x/[[y/"])


def test_a_label_that_ends_a_longer_one(subject):
    test = subject(run("-mtriple=x86_64") + "; UTC_ARGS: --disable\n" + functions("i32 @buf()", "i32 @f()"))
    test.edit("define i32 @buf() {\n", "define i32 @buf() {\n; CHECK: movl $41\n")
    test.edit("\n\ndefine", "\n; UTC_ARGS: --enable\ndefine")
    test.becomes_sound(catches=CONSTANTS)


def test_labels_of_new_blocks_are_cut_as_upstream_does_since_they_still_match(subject):
    test = subject(
        """
        # RUN: llc -mtriple=x86_64 -run-pass=finalize-isel -o - %s | FileCheck %s
        ---
        name: f
        body: |
          bb.0:
            %0:gr8 = MOV8ri 41
            %1:gr8 = MOV8ri 73
            %2:gr8 = CMOV_GR8 %0, %1, 4, implicit undef $eflags
            RET64
        ...
        """,
        name="t.mir",
    )
    test.becomes_sound(catches=CONSTANTS)
    assert "CHECK-NEXT: .1:" in test.text


def test_a_register_whose_definition_is_not_seen_stays_a_number_as_upstream(subject):
    test = subject(
        MIR_RUN + "---\nname: f\nbody: |\n  bb.0:\n    early-clobber %0:gr32 = MOV32ri 41\n...\n", name="t.mir"
    )
    test.becomes_sound(catches=CONSTANTS[:1])
    assert "; CHECK: early-clobber %0:gr32 = MOV32ri 41" in test.text


def test_changed_flags_leave_one_note(subject):
    test = subject(MIR_RUN + machine_function("f", 41), name="t.mir", generated_by="mir_test_checks.py")
    test.becomes_sound("--print-fixed-stack")
    assert test.text.count("NOTE:") == 1 and "; CHECK: fixedStack:" in test.text


def test_a_stale_count_goes_by_force_and_function_keeps_the_others_prefixes(subject):
    runs = "".join(
        f"; RUN: llc -mtriple={t} < %s | FileCheck %s --check-prefixes=ALL,{t.upper()}\n"
        for t in ("riscv32", "riscv64")
    )
    test = subject(runs + functions().replace("41\n", "41\n; ALL-COUNT-3: nop\n"))
    test.edit("i32 @g() {\n  ret i32 73", "i64 @g() {\n  ret i64 73")
    test.is_refused(saying="t.ll:5: .*ALL-COUNT matches nothing")
    test.becomes_sound("--force-update", catches=CONSTANTS)
    before = test.text
    test.becomes_sound("--function=f")
    assert test.text == before and "unused" not in before


@pytest.mark.parametrize("flag", ["--filter=nothing", "--include-generated-funcs"])
def test_two_prefixes_of_a_line_get_one_label(subject, flag):
    test = subject("; RUN: llc -mtriple=x86_64 < %s | FileCheck %s --check-prefixes=A,B\n" + functions())
    test.becomes_sound(flag, catches=["s/^g:/h:/"])
    assert test.text.count("-LABEL:") == 2


def test_only_a_return_is_shared_between_widths(subject):
    call = 'define void @f() nounwind {\n  call void asm "# secretl", ""()\n  ret void\n}\n'
    test = subject(run("-mtriple=i686") + run("-mtriple=x86_64") + call)
    test.becomes_sound(catches=["s/ret[lq]$/nop/"])
    assert "NEXT:    ret{{[l|q]}}" in test.text


def test_selection_dumps_and_assembly_in_one_test(subject, program, llvm_bin):
    dump = "Selected selection DAG: %%bb.0 'f:'\\nSelectionDAG has 41 nodes:\\n\\n"
    dump += "Total amount of phi nodes to update: 0\\n"
    tool = program("bin/llc", f'case "$*" in *isel*) printf "{dump}";; *) exec {llvm_bin}/llc "$@";; esac')
    runs = f"; RUN: {tool} -mtriple=x86_64 -debug-only=isel < %s | FileCheck %s --check-prefix=DAG1\n" + run(
        "-mtriple=x86_64"
    )
    test = subject(runs + functions())
    assert test.update(f"--llc-binary={tool}").returncode == 0
    assert test.verdicts() == [0, 0] and test.verdicts(CONSTANTS[0]) == [1, 1]


def test_no_run_line_with_a_pipe(subject):
    subject("; RUN: llc < %s\n" + functions()).is_refused(saying="no RUN line gives its output to FileCheck")


def test_a_redirection_without_a_space(subject):
    subject("; RUN: llc <%s -mtriple=x86_64 | FileCheck %s\n" + functions()).becomes_sound(catches=CONSTANTS)


def test_a_function_that_llc_does_not_print_and_a_missing_fixed_stack(subject):
    test = subject(
        run("-mtriple=x86_64 -stop-after=finalize-isel -simplify-mir") + functions("available_externally i32 @f()")
    )
    test.becomes_sound("--print-fixed-stack", catches=CONSTANTS[1:])
