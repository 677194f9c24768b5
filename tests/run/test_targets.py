"""A result for each target, and --target."""

import pytest

THREE = """\
RUN: touch %t.ran7 && echo seven | FileCheck %s --check-prefix=GFX7
RUN: touch %t.ran8 && echo {eight} | FileCheck %s --check-prefixes=NEW,GFX8
RUN: touch %t.ran9 && echo {nine} | FileCheck %s -check-prefix GFX9 -check-prefix NEW
NEW: {{{{.}}}}
GFX7: seven
GFX8: ight
GFX9: ine
"""


def ran(folder):
    return sorted(path.name.rpartition(".")[2] for path in folder.rglob("*ran*"))


def test_every_failing_target_is_named(suite, run):
    done = run(suite({"a.test": THREE.format(eight="no", nine="no")}))
    assert done.returncode == 1
    assert "Failed targets: GFX8, GFX9\n" in done.outputs["a.test"]
    assert "GFX8" in done.stdout


@pytest.mark.parametrize(
    ("target", "status", "lines"), [("GFX7", 0, ["ran7"]), ("GFX8", 1, ["ran8"]), ("NEW", 1, ["ran8"])]
)
def test_a_target_runs_only_its_lines(suite, run, target, status, lines):
    folder = suite({"a.test": THREE.format(eight="no", nine="nine")})
    done = run("--target", target, folder)
    assert (done.returncode, ran(folder)) == (status, lines)
    assert "partial" in done.stdout


def test_a_test_without_the_target_is_excluded(suite, run):
    done = run("--target=GFX7", suite({"a.test": THREE.format(eight="", nine=""), "b.test": "RUN: true"}))
    assert done.returncode == 0
    assert "EXCLUDED: suite :: b.test" in done.stdout


@pytest.mark.parametrize("targets", ["GFX10", "GFX7,GFX10"])
def test_a_target_that_no_test_has_is_an_error(suite, run, targets):
    done = run("--target", targets, suite({"a.test": THREE.format(eight="", nine="")}))
    assert done.returncode == 2
    assert "no test has a RUN line for GFX10; the known targets are: GFX7, GFX8" in done.stderr


def test_lines_that_prepare_the_input_run_and_other_targets_do_not(suite, run):
    script = """\
        RUN: rm -rf %t && mkdir %t && cd %t
        RUN: echo eight > source
        RUN: touch %S/ran7 && false > out
        RUN: FileCheck %s --check-prefix=GFX7 < out
        RUN: cat source > out
        RUN: FileCheck %s --check-prefix=GFX8 --input-file=out
        RUN: touch %S/ran-after
        GFX7: seven
        GFX8: eight
    """
    folder = suite({"a.test": script})
    assert run("--target=GFX8", folder).codes == {"a.test": "PASS"}
    assert ran(folder) == ["ran-after"]
    assert "Failed targets: GFX7\n" in run(folder).outputs["a.test"]


def test_a_line_that_is_nobodys_may_check_any_targets_output(suite, run):
    folder = suite({"a.test": "RUN: mkdir %t && echo a | FileCheck %s -check-prefix=VI\nRUN: ls %t/*.s\nVI: a"})
    assert run("--target=VI", folder).codes == {"a.test": "FAIL"}


def test_a_file_that_a_flag_makes_again_is_the_later_lines(suite, run):
    script = """\
        RUN: llc -mcpu=fiji -remarks=%t
        RUN: FileCheck %s --check-prefix=VI --input-file=%t
        RUN: llc -mcpu=gfx900 -remarks=%t
        RUN: FileCheck %s --check-prefix=GFX9 --input-file=%t
        VI: fiji
        GFX9: absent
    """
    folder = suite({"a.test": script, "bin/llc": '#!/bin/sh\necho "$1" > "${2#*=}"\n'})
    codes = [run(f"--path={folder}/bin", f"--target={cpu}", folder).codes["a.test"] for cpu in ("fiji", "gfx900")]
    assert codes == ["PASS", "FAIL"]


@pytest.mark.parametrize(("first", "second"), [("a.ll", "b.ll"), ("-o %t/a.s", "-o %t/b.s")])
def test_a_file_is_traced_whatever_its_spelling(suite, run, first, second):
    script = f"""\
        RUN: mkdir -p %t && cd %t
        RUN: llc -mcpu=fiji {first}
        RUN: llc -mcpu=gfx900 {second}
        RUN: FileCheck %s --check-prefix=VI < a.s
        RUN: FileCheck %s --check-prefix=GFX9 < b.s
        VI: absent
        GFX9: gfx900
    """
    folder = suite({"a.test": script, "bin/llc": '#!/bin/sh\nname=${3:-$2}\necho "$1" > "${name%.*}.s"\n'})
    codes = [run(f"--path={folder}/bin", f"--target={cpu}", folder).codes["a.test"] for cpu in ("fiji", "gfx900")]
    assert codes == ["FAIL", "PASS"]


def test_a_part_is_made_by_split_file_and_a_last_line_gets_its_input(suite, run):
    script = """\
        RUN: split-file %s %t
        RUN: llc -mcpu=fiji %t/a.ll
        RUN: llc -mcpu=gfx900 %t/a.ll && touch %S/ran9
        RUN: llc -mcpu=gfx1100 %t/b.ll
        RUN: grep gfx1100 %t/b.s
        #--- a.ll
        #--- b.ll
    """
    folder = suite({"a.test": script, "bin/llc": '#!/bin/sh\necho "$1" > "${2%.*}.s"\n'})
    assert (run(f"--path={folder}/bin", "--target=fiji", folder).codes, ran(folder)) == ({"a.test": "PASS"}, [])


@pytest.mark.parametrize(("target", "status"), [("GFX7", 0), ("GFX10", 2)])
def test_a_shard_need_not_have_the_target_itself(suite, run, target, status):
    folder = suite({"a.test": THREE.format(eight="", nine=""), "b.test": "RUN: true"})
    assert run("--target", target, "--order=lexical", "--num-shards=2", "--run-shard=2", folder).returncode == status


def test_declared_targets_are_known_by_their_flags(write, run):
    script = """\
        RUN: echo -mcpu=hawaii | FileCheck %s
        RUN: echo --mcpu fiji > %t
        RUN: FileCheck %s < %t
        CHECK: hawaii
    """
    write({"litcheck.yaml": "targets: {GFX7: -mcpu=hawaii, GFX8: -mcpu=fiji}", "a.test": script})
    assert run("--target=GFX7", "a.test").codes == {"a.test": "PASS"}
    assert run("--target=GFX8", "a.test").codes == {"a.test": "FAIL"}
    assert "Failed targets: GFX8\n" in run("a.test").outputs["a.test"]


def test_a_line_that_was_cut_short_stops_the_test(suite, run):
    script = (
        "RUN: echo b | FileCheck %s -check-prefix=A && cd /\nRUN: touch %S/ran | FileCheck %s -check-prefix=B\nA: a"
    )
    folder = suite({"a.test": script})
    assert run(folder).codes == {"a.test": "FAIL"}
    assert ran(folder) == []


def test_a_partial_run_does_not_make_an_expected_failure_unexpected(suite, run):
    folder = suite({"a.test": "XFAIL: *\n" + THREE.format(eight="no", nine="nine")})
    assert run("--target=GFX7", folder).codes == {"a.test": "PASS"}
    assert run("--target=GFX8", folder).codes == {"a.test": "XFAIL"}


def test_the_table_has_a_row_for_each_processor_whatever_the_prefixes(suite, run):
    files = {
        "a.test": "RUN: echo -mcpu=fiji | FileCheck %s -check-prefix=GCN\nGCN: fiji",
        "b.test": "RUN: echo -mcpu gfx803 | FileCheck %s -check-prefix=VI\nVI: gfx",
        "c.test": """\
            RUN: echo -mcpu=gfx1100 | FileCheck %s -check-prefix=GCN
            RUN: echo -mcpu=gfx1100 -global-isel | FileCheck %s -check-prefix=GCN
            GCN: gfx1100{{$}}
        """,
    }
    done = run(suite(files))
    assert [line.split() for line in done.stdout.splitlines()[-2:]] == [
        ["gfx1100", "0", "1"],
        ["fiji/gfx803", "2", "0"],
    ]
    assert "Failed targets: gfx1100 global-isel\n" in done.outputs["c.test"]


def test_the_table_folds_processors_that_pass(suite, run):
    lines = [f"RUN: echo -mcpu=cpu{number} | FileCheck %s\n" for number in range(20)]
    rows = run(suite({"a.test": "".join(lines) + "CHECK-NOT: cpu19"})).stdout.splitlines()[-13:]
    assert (rows[0].split(), rows[-1].split()) == (["cpu19", "0", "1"], ["(8", "more)", "8", "0"])


def test_the_module_gives_the_triple_that_no_flag_does(write, run):
    module = 'target triple = "riscv64"\n'
    files = {"own.ll": "; RUN: opt -S %s\n" + module, "overridden.ll": "; RUN: opt -S -mtriple=x86_64 %s\n" + module}
    write({"litcheck.yaml": "llvm: embedded", **files})
    done = run("--target=riscv64", ".")
    assert done.codes == {"own.ll": "PASS"}
    assert ":: overridden.ll" in done.stdout.partition("EXCLUDED")[2]
