"""Where update_test_checks.py and update_analyze_test_checks.py lose checks, fail their own test, or crash."""

import pytest

RUN = "; RUN: opt -S < %s | FileCheck %s\n"
TWO_PASSES = """\
; RUN: opt -S -passes=instsimplify < %s | FileCheck %s{}
; RUN: opt -S -passes=instcombine < %s | FileCheck %s{}
"""
TIMES_EIGHT = "define i32 @scale(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r\n}\n"
SCEV = "; RUN: opt -disable-output -passes='print<scalar-evolution>' < %s 2>&1 | FileCheck %s\n"


def returning(name, value, checked=False):
    checks = f"; CHECK-LABEL: @{name}(\n; CHECK-NEXT:    ret i32 {value}\n;\n" if checked else ""
    return f"define i32 @{name}() {{\n{checks}  ret i32 {value}\n}}\n"


def test_function_flag_leaves_other_checks_and_is_not_recorded(subject):
    test = subject(RUN + returning("f", 11, True) + returning("g", 22, True), generated_by="test_checks.py")
    test.edit("\n  ret i32 11", "\n  ret i32 12")
    test.edit("\n  ret i32 22", "\n  ret i32 23")
    done = test.update("--function", "f")
    assert done.returncode == 0
    assert "NEXT:    ret i32 12" in test.text and "NEXT:    ret i32 22" in test.text
    assert "--function" not in test.text
    assert "another function fails" in done.stderr


def test_a_function_in_conflict_gets_prefixes_of_its_own(subject):
    checked = TIMES_EIGHT.replace("{\n", "{\n; CHECK-LABEL: @scale(\n")
    test = subject(TWO_PASSES.format("", "") + checked + returning("same", 7), generated_by="test_checks.py")
    done = test.becomes_sound(catches=["s/(mul|shl) i32/add i32/", "s/i32 7/i32 9/"])
    assert "--check-prefixes=CHECK,CHECK-INSTCOMBINE" in test.text
    assert "it gets CHECK-INSTSIMPLIFY" in done.stdout
    assert test.text.count("@same(") == 2


def test_a_gap_that_was_there_is_a_warning_until_it_is_filled(subject):
    test = subject(TWO_PASSES.format("", "") + TIMES_EIGHT + returning("same", 7), generated_by="test_checks.py")
    assert "RUN at line 2 does not check scale" in test.becomes_sound().stderr
    assert "check-prefix" not in test.text
    test.becomes_sound("--fill-gaps", catches=["s/(mul|shl) i32/add i32/"])


def test_a_line_that_deletes_a_function_does_not_take_it_from_the_others(subject):
    test = subject(
        """
        ; RUN: opt -S -passes=globaldce < %s | FileCheck %s --check-prefixes=CHECK,DCE
        ; RUN: opt -S < %s | FileCheck %s
        define internal i32 @unused() {
        ; CHECK-LABEL: @unused(
        ; CHECK-NEXT:    ret i32 5
          ret i32 5
        }
        define void @kept() {
          ret void
        }
        """,
        generated_by="test_checks.py",
    )
    test.becomes_sound(catches=["s/ret void/unreachable/"])
    assert test.verdicts("s/i32 5/i32 6/") == [0, 1]


def test_a_name_that_needs_quotes(subject):
    test = subject(RUN + returning('"a b"', 1) + returning('"café"', 2) + returning("plain", 3))
    test.becomes_sound(catches=["s/i32 1/i32 9/", "s/i32 2/i32 9/", "s/i32 3/i32 9/"])


def test_a_renamed_function_keeps_checks(subject):
    test = subject(
        "; RUN: sed 's/^define i32 @old/define i32 @new/' %s | opt -S | FileCheck %s\n"
        + returning("first", 1, True)
        + "; CHECK-LABEL: @new(\n; CHECK-NEXT:    ret i32 1\n"
        + returning("old", 2),
        generated_by="test_checks.py",
    )
    test.becomes_sound(catches=["s/i32 2/i32 9/"])


@pytest.mark.parametrize("header", ['@f(i32 %"a b")', "@f(i32 %a$)", "@f() prefix { i32 } { i32 1 }"])
def test_an_unusual_header_does_not_run_into_the_next_function(subject, header):
    test = subject(f"{RUN}define i32 {header} {{\n  ret i32 4\n}}\n{returning('g', 6)}")
    test.becomes_sound(catches=["s/ret i32 4/ret i32 9/", "s/ret i32 6/ret i32 9/"])


@pytest.mark.parametrize("first", ["define i32 @f() { ret i32 4 }\n", "define i32 @f() {\n  ret i32 4\n} ; end\n"])
def test_a_function_with_no_lone_brace_does_not_swallow_the_next(subject, first):
    test = subject(RUN + first + returning("g", 6))
    test.becomes_sound(catches=["s/ret i32 4/ret i32 9/", "s/ret i32 6/ret i32 9/"])


def test_hand_written_checks_between_functions_are_kept(subject):
    test = subject(f"{RUN}@g = global i32 17\n; CHECK: @g = global i32 17\n\n{returning('f', 1)}")
    test.becomes_sound(catches=["s/i32 17/i32 27/", "s/ret i32 1/ret i32 2/"])


def test_a_hand_written_not_stays(subject):
    test = subject(RUN + "define void @f() {\n; CHECK-NOT: call\n  ret void\n}\n")
    test.becomes_sound(catches=["s/^}/} ; call/"])


def test_what_is_below_an_old_trailer_stays(subject):
    test = subject("; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,SPARE\n" + returning("f", 1))
    test.becomes_sound()
    assert test.text.endswith("; SPARE: {{.*}}\n")
    test.path.write_text(test.text + returning("late", 44))
    test.becomes_sound(catches=["s/i32 44/i32 55/"])
    assert test.text.endswith("; SPARE: {{.*}}\n")


def test_shared_attributes_do_not_displace_metadata(subject):
    test = subject(
        """
        ; RUN: sed s/KIND/aa/ %s | opt -S | FileCheck %s --check-prefixes=CHECK,A
        ; RUN: sed s/KIND/bb/ %s | opt -S | FileCheck %s --check-prefixes=CHECK,B
        define void @f() nounwind {
          ret void, !note !0
        }
        !0 = !{!"KIND"}
        """
    )
    test.becomes_sound("--check-globals=all", catches=['s/"(aa|bb)"/"cc"/', "s/[{] nounwind/{ cold/"])


def test_globals_without_a_function(subject):
    subject(RUN + "@g = global i32 17\n").becomes_sound("--check-globals=all", catches=["s/17/28/"])


def test_a_semicolon_in_a_string_cuts_the_check_as_upstream_does(subject):
    test = subject(RUN + 'define void @f() {\n  call void asm "a; b", ""()\n  ret void\n}\n')
    test.becomes_sound()
    assert '; CHECK-NEXT:    call void asm "a\n' in test.text


def test_a_function_named_stress_is_checked_whole(subject):
    subject(RUN + TIMES_EIGHT.replace("scale", "stress1")).becomes_sound(catches=["s/mul/add/"])


def test_a_function_that_two_analyses_print(subject):
    passes = "-passes='print<scalar-evolution>,print<cost-model>'"
    test = subject(f"; RUN: opt -disable-output {passes} < %s 2>&1 | FileCheck %s\n{TIMES_EIGHT}{returning('g', 1)}")
    test.becomes_sound(catches=["s/[(]8 [*]/(9 */", "s/Cost Model: /Cost: /"])


def test_an_analysis_with_a_heading_of_its_own(subject):
    test = subject(f"; RUN: opt -disable-output -passes='print<memoryssa>' < %s 2>&1 | FileCheck %s\n{TIMES_EIGHT}")
    test.becomes_sound(catches=["s/mul/add/"])
    assert "update_analyze_test_checks.py" in test.text


def test_unrecognised_output_does_not_cost_the_old_checks(subject):
    test = subject(
        "; RUN: opt -disable-output < %s 2>&1 | FileCheck %s\ndefine void @f() {\n; CHECK-LABEL: 'f'\n  ret void\n}\n",
        generated_by="analyze_test_checks.py",
    )
    test.is_refused(saying="given no input")


def test_a_function_that_a_later_line_deletes(subject):
    test = subject(
        RUN
        + "; RUN: opt -S -passes=globaldce < %s | FileCheck %s\n"
        + returning("gone", 5).replace("define", "define internal")
        + returning("kept", 6)
    )
    test.becomes_sound(catches=["s/i32 6/i32 9/"])
    assert test.verdicts("s/i32 5/i32 9/") == [1, 0]


def test_globals_that_differ_under_the_only_prefix(subject):
    runs = "".join(f"; RUN: sed s/SIZE/{size}/ %s | opt -S | FileCheck %s\n" for size in (31, 32))
    test = subject(f"{runs}@g = global i32 SIZE\n{returning('f', 1)}")
    test.becomes_sound("--check-globals=all", catches=["s/i32 3[12]/i32 40/"])


@pytest.mark.parametrize(("first", "second"), [("a.b", "a_b"), ("x", "X"), ("tmp1", "1"), ("a$b", "a$c")])
def test_names_that_clash_or_are_no_variables(subject, first, second):
    body = f"  %{first} = add i32 %p, 1\n  %{second} = add i32 %p, 2\n  %r = sub i32 %{first}, %{second}\n  ret i32 %r"
    test = subject(f"{RUN}define i32 @f(i32 %p) {{\n{body}\n}}\n")
    test.becomes_sound(catches=[r"s/sub i32 (.*), (.*)/sub i32 \2, \2/", r"s/sub i32 (.*), (.*)/sub i32 \1, \1/"])


@pytest.mark.parametrize("flags", [(), ("--preserve-names",)])
def test_a_name_that_starts_with_a_dot(subject, flags):
    test = subject(RUN + "define i32 @f(i32 %.x) {\n  br label %.b\n.b:\n  ret i32 %.x\n}\n")
    test.becomes_sound(*flags, catches=["s/ret i32 .*/ret i32 0/"])


def test_double_braces_and_brackets_stay_text(subject):
    test = subject(RUN + 'define void @f() {\n  call void asm "{{.*}} [[x]]", ""()\n  ret void\n}\n')
    test.becomes_sound(catches=["s/[{][{].[*][}][}]/other/", "s/[[][[]x/[[y/"])


def test_functions_that_the_tool_reorders(subject, program):
    program("swap", "sed -n '/^define i32 @a/,/^}/p' \"$1\" > held; sed '/^define i32 @a/,/^}/d' \"$1\"; cat held")
    functions = returning("a", 11) + returning("b", 22) + returning("c", 33)
    test = subject(f"; RUN: %S/swap %s | opt -S | FileCheck %s\n{functions}")
    test.becomes_sound(catches=["s/i32 11/i32 9/", "s/i32 22/i32 9/", "s/i32 33/i32 9/"])
    assert "define i32 @b() {\n; CHECK-LABEL" in test.text


def test_a_variable_is_defined_for_every_line_that_uses_it(subject):
    test = subject(
        """
        ; RUN: sed s/SIZE/1/ %s | opt -S | FileCheck %s --check-prefixes=ONE,BOTH
        ; RUN: sed s/SIZE/1/ %s | opt -S | FileCheck %s --check-prefixes=BOTH,ONE,MORE
        ; RUN: sed s/SIZE/2/ %s | opt -S | FileCheck %s --check-prefixes=BOTH,TWO
        @0 = global ptr @1
        @named = global ptr @1
        @1 = global i32 5
        define i32 @f() #0 {
          ret i32 SIZE
        }
        define void @g() #0 {
          ret void
        }
        attributes #0 = { nounwind }
        """
    )
    test.becomes_sound("--check-globals=all", catches=["s/nounwind [}]/cold }/", "s/global i32 5/global i32 6/"])


def test_generated_functions_under_two_prefixes_get_one_label(subject):
    test = subject("; RUN: opt -S < %s | FileCheck %s --check-prefixes=A,B\n" + returning("f", 1) + returning("g", 2))
    test.becomes_sound("--include-generated-funcs", catches=["s/i32 2/i32 9/"])
    assert test.text.count("-LABEL:") == 2


@pytest.mark.parametrize("pattern", ["f.*z", r"f(\d+)_(?:[a-z])+", "f(x?)1_z"])
def test_replace_value_regex(subject, pattern):
    test = subject(RUN + "declare void @f1_z()\ndefine void @g() {\n  call void @f1_z()\n  ret void\n}\n")
    test.becomes_sound("--replace-value-regex", pattern, catches=["s/call void @f/call void @h/"])
    assert test.text.count("@{{f") == 1 and "{{{{" not in test.text


def test_a_stale_count_goes_only_by_force(subject):
    test = subject(RUN + "define void @f() {\n; CHECK-COUNT-2: call\n  ret void\n}\n", generated_by="test_checks.py")
    test.is_refused(saying="t.ll:4: .*--force-update")
    assert "were removed:\n    ; CHECK-COUNT-2" in test.becomes_sound("--force-update").stderr
    assert "COUNT" not in test.text


def test_a_stale_check_outside_functions_is_the_users_to_mend(subject):
    test = subject(RUN + returning("f", 1) + "; CHECK: attributes #0\n", generated_by="test_checks.py")
    test.is_refused(saying=r"t.ll:6: error: .*mend or remove this check.*:\n    ; CHECK: attributes #0")


def test_last_global_checks_in_a_disabled_region_are_written_once(subject):
    test = subject(RUN + "define void @f() {\n  ret void, !note !0\n}\n!0 = !{i32 5}\n; UTC_ARGS: --disable\n")
    test.becomes_sound(catches=["s/i32 5/i32 6/"])
    assert test.text.count("[[META0]] =") == 1


def test_a_split_label_that_matches_a_longer_name(subject):
    test = subject(
        RUN
        + "; UTC_ARGS: --disable\n"
        + returning("foo.bar", 1)
        + "; UTC_ARGS: --enable\n"
        + TIMES_EIGHT.replace("scale", "foo")
    )
    test.becomes_sound("--version=2", catches=["s/mul/add/"])


def test_a_label_that_matches_an_earlier_call(subject):
    caller = "define i32 @caller() {\n  %r = call i32 @callee()\n  ret i32 %r\n}\n"
    subject(RUN + caller + returning("callee", 3)).becomes_sound("--version=1", catches=["s/i32 3/i32 4/"])


def test_a_filtered_analysis_with_empty_lines(subject, program):
    tool = program("bin/opt", "printf \"Printing analysis 'X' for function 'scale':\\nkeep 1\\ndrop\\n\\nkeep 2\\n\"")
    test = subject(f"; RUN: {tool} | FileCheck %s\n{TIMES_EIGHT}")
    assert test.update(f"--opt-binary={tool}", "--filter-out=drop").returncode == 0
    assert test.verdicts() == [0] and test.verdicts("s/keep 2/keep 3/") == [1]


def test_checks_after_the_documents_of_a_mir_file_are_comments(subject):
    test = subject(
        """
        # RUN: llc -mtriple=x86_64 -start-after=machine-cp -x mir < %s | FileCheck %s
        ---
        name: f
        body: |
          bb.0:
            RET64
        ...
        """,
        name="t.mir",
    )
    test.becomes_sound("--include-generated-funcs", catches=["s/retq/nop/"])
    assert "\n# CHECK-LABEL: f:" in test.text


def test_run_lines_are_read_as_lit_reads_them(subject, tmp_path):
    test = subject(
        "; RUN: sed -E 's/(one|two)/5/' <%s >%t.ll || exit 1\n; RUN: opt -S <%t.ll | FileCheck %s\n"
        + returning("f", "two")
    )
    test.becomes_sound(catches=["s/i32 5/i32 6/"])
    assert not (tmp_path / "%t.ll").exists()


def test_a_condition_around_part_of_a_command(subject):
    test = subject("; RUN: opt -S %if here %{ -passes=instcombine %} < %s | FileCheck %s\n" + TIMES_EIGHT)
    test.is_refused(saying="t.ll:1: error: the two sides of its %if print different code")
    test.edit("-passes=instcombine", "-verify-each")
    test.becomes_sound(catches=["s/mul/add/"])


def test_a_line_that_is_switched_off_here_still_gets_checks(subject):
    test = subject(RUN + "; RUN: %if elsewhere %{ opt -S -O1 < %s | FileCheck %s --check-prefix=O1 %}\n" + TIMES_EIGHT)
    test.becomes_sound()
    assert "; O1-NEXT:    [[R:%.*]] = shl" in test.text


def test_bitcode_is_refused(subject):
    subject("; RUN: opt < %s | FileCheck %s\n" + TIMES_EIGHT).is_refused(
        saying="t.ll:1: error: .*is -S or 2>&1 missing"
    )


def test_a_filter_that_is_no_regex(subject):
    subject(RUN + TIMES_EIGHT).is_refused("--filter=(", saying="'[(]' is not a regular expression")


def test_a_long_chain_of_metadata(subject):
    chain = "".join(f"!{number} = !{{!{number + 1}}}\n" for number in range(3000)) + "!3000 = !{i32 77}\n"
    subject(f"{RUN}define void @f() {{\n  ret void, !note !0\n}}\n{chain}").becomes_sound(catches=["s/77/88/"])


@pytest.mark.parametrize(("flags", "cause"), [("--no-such-flag", "unrecognized"), ('--filter "a', "no closing")])
def test_bad_recorded_flags_cost_one_file(subject, flags, cause):
    bad = subject(RUN + TIMES_EIGHT, generated_by=f"test_checks.py UTC_ARGS: {flags}")
    good = subject(RUN + TIMES_EIGHT, name="u.ll")
    bad.is_refused("u.ll", saying=f"t.ll:1: error: in UTC_ARGS: {cause}")
    assert good.verdicts() == [0]


def test_a_take_over_drops_the_other_generators_flags(subject):
    test = subject(RUN + TIMES_EIGHT, generated_by="spirv_test_checks.py UTC_ARGS: --llvm-bin x")
    test.becomes_sound("--force-update", catches=["s/mul/add/"])
    assert "spirv_test" not in test.text


def test_recorded_values_are_read_back_as_given(subject):
    test = subject(RUN + 'define void @f() {\n  call void asm "a\\\\b", ""()\n  fence acquire\n  ret void\n}\n')
    test.becomes_sound(r'--filter-out=asm "a\\', "--filter-out=-x", catches=["s/acquire/release/"])
    assert "CHECK:    call" not in test.text


def test_one_files_flags_do_not_reach_the_next(subject):
    function = RUN + TIMES_EIGHT.replace("%r", "%tmp1")
    first = subject(function, generated_by="test_checks.py UTC_ARGS: --prefix-filecheck-ir-name Z")
    second = subject(function, name="u.ll", generated_by="test_checks.py")
    first.becomes_sound("u.ll", "-j1")
    assert "[[ZTMP1]]" in first.text and "[[TMP1]]" in second.text


def test_later_flags_start_where_they_stand_or_are_warned_of(subject):
    functions = ["; UTC_ARGS: --filter x", TIMES_EIGHT, "; UTC_ARGS: -p", TIMES_EIGHT.replace("scale", "again")]
    test = subject(RUN + "\n".join(functions))
    assert "--filter at line 3 has no effect" in test.becomes_sound().stderr
    assert test.text.count("ret i32 [[R]]") == test.text.count("NEXT:    ret i32 %r") == 1


def test_a_failing_command_before_the_tool(subject):
    test = subject("; RUN: sed --no-such-flag %s | opt -S | FileCheck %s\n" + returning("f", 1, True))
    test.is_refused(saying="t.ll:1: error: this RUN line fails: `sed` gave exit status")


def test_a_value_whose_variable_would_be_a_directive(subject):
    runs = RUN + "; RUN: opt -S < %s | FileCheck %s --check-prefix=OTHER\n"
    test = subject(runs + "define i32 @f(i32 %rerun) {\n  %other = add i32 %rerun, 1\n  ret i32 %other\n}\n")
    test.becomes_sound(catches=["s/add/sub/"])


def test_variables_of_metadata_survive_var_scope(subject):
    functions = "".join(f"define void @{name}() {{\n  ret void, !note !0\n}}\n" for name in "fg")
    test = subject(f"; RUN: opt -S < %s | FileCheck %s --enable-var-scope\n{functions}!0 = !{{i32 5}}\n")
    test.becomes_sound(catches=["s/i32 5/i32 6/"])


def test_nested_recurrences_of_scalar_evolution(subject):
    test = subject(
        SCEV
        + """
        define void @f(i1 %c) {
        entry:
          br label %outer
        outer:
          %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
          br label %inner
        inner:
          %j = phi i8 [ %i, %outer ], [ %j.next, %inner ]
          %j.next = add i8 %j, 2
          br i1 %c, label %inner, label %latch
        latch:
          %i.next = add i8 %i, 7
          br label %outer
        }
        """.replace("\n        ", "\n")
    )
    test.becomes_sound(catches=["s/[{][{]0,/{{1,/"])
