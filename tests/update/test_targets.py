"""--merge-prefixes, --add-target and --remove-target."""

import pytest

CPUS = {"GFX7": "hawaii", "GFX8": "fiji", "GFX9": "gfx900", "GFX10": "gfx1010"}
ADD_PAIR = """
define <2 x i16> @add_pair(<2 x i16> %a, <2 x i16> %b) {
  %r = add <2 x i16> %a, %b
  ret <2 x i16> %r
}
"""
SAME_EVERYWHERE = "\ndefine i32 @constant() {\n  ret i32 41\n}\n"
COST = "opt -disable-output -passes='print<cost-model>' {} < %s 2>&1"


def runs(command, prefixes="{}"):
    line = f"; RUN: {command} | FileCheck -check-prefixes={prefixes} %s\n"
    return "".join(line.format(f"-mtriple=amdgcn -mcpu={cpu}", name) for name, cpu in list(CPUS.items())[:3])


@pytest.fixture(autouse=True)
def declared_targets(tmp_path):
    lines = (f"  {name}: -mtriple=amdgcn -mcpu={cpu}\n" for name, cpu in CPUS.items())
    (tmp_path / "litcheck.yaml").write_text("".join(["targets:\n", *lines]))


def test_lines_that_agree_share_a_prefix(subject):
    test = subject(runs("llc {} < %s") + SAME_EVERYWHERE + ADD_PAIR)
    test.becomes_sound()
    assert test.text.count("-LABEL: constant:") == 3
    test.becomes_sound("--merge-prefixes", catches=["s/41/42/", "s/_add_/_sub_/"])
    assert test.text.count("-LABEL: constant:") == 1 and "-check-prefixes=GCN,GFX7 %s" in test.text
    merged = test.text
    assert test.update("--merge-prefixes").returncode == 0 and test.text == merged


def test_a_shared_prefix_is_named_after_its_lines(subject):
    test = subject(
        runs("sed s/WIDTH/2/g %s | opt -S {}").replace("WIDTH/2", "WIDTH/4", 1) + ADD_PAIR.replace("2", "WIDTH")
    )
    test.becomes_sound("--merge-prefixes", catches=["s/= add/= sub/"])
    assert "; GFX89-LABEL:" in test.text and "-check-prefixes=GFX89,GFX9 %s" in test.text


def test_a_shared_prefix_that_is_there_is_reused(subject):
    test = subject(runs("llc {} < %s", "{},GCN") + SAME_EVERYWHERE)
    test.becomes_sound("--merge-prefixes")
    assert "-check-prefixes=GCN,GFX8 %s" in test.text and test.text.count("-LABEL:") == 1


def test_a_new_target_is_modelled_on_the_last(subject):
    test = subject(runs("llc {} < %s", "GCN,{}") + SAME_EVERYWHERE + ADD_PAIR)
    test.becomes_sound()
    test.becomes_sound("--add-target", "GFX10", catches=["s/41/42/", "s/_add_/_sub_/"])
    assert "; RUN: llc -mtriple=amdgcn -mcpu=gfx1010 < %s | FileCheck -check-prefixes=GCN,GFX10 %s\n\n" in test.text
    added = test.text
    assert test.update("--add-target", "GFX10").returncode == 0 and test.text == added


def test_a_new_target_gets_the_lines_that_prepare_its_input(subject):
    test = subject(
        "; RUN: llc -mtriple amdgcn -mcpu fiji \\\n; RUN:   %s -o %t.gfx8\n"
        "; RUN: FileCheck %s --check-prefix=GFX8 < %t.gfx8\n" + ADD_PAIR
    )
    test.becomes_sound("--add-target=GFX9")
    assert "-mcpu gfx900 \\\n; RUN:   %s -o %t.gfx9\n; RUN: FileCheck %s --check-prefix=GFX9 < %t.gfx9\n" in test.text
    assert test.verdicts("s/v_pk_add/v_pk_sub/") == [0, 1]


def test_an_unknown_target_lists_the_known(subject):
    subject(runs(COST) + ADD_PAIR).is_refused(
        "--add-target=GFX6", saying="unknown target GFX6.*GFX7, GFX8, GFX9, GFX10"
    )


def test_a_split_names_the_new_prefixes_after_the_targets(subject):
    test = subject(runs("llc {} < %s", "GCN") + ADD_PAIR)
    test.becomes_sound(catches=["s/_add_/_sub_/"])
    assert "-check-prefixes=GCN,GFX8 %s" in test.text


SELECTORS = """\
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s --check-prefixes=GCN,GFX9
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 --mcpu gfx1100 < %s | FileCheck %s --check-prefixes=GCN,GFX11,GFX11-SDAG
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -global-isel=1 < %s | FileCheck %s --check-prefixes=GCN,GFX11,GFX11-GISEL
"""
EMPTY_KERNEL = "\ndefine amdgpu_kernel void @empty() {\n  ret void\n}\n"


@pytest.mark.parametrize(("code", "shared"), [("", "GCN,"), (ADD_PAIR, "")], ids=["alike", "different"])
def test_a_new_processor_gets_each_selector_and_only_the_prefixes_that_are_true_of_it(subject, code, shared):
    test = subject(SELECTORS + EMPTY_KERNEL + code)
    test.becomes_sound()
    before = test.text
    test.becomes_sound("--add-target=gfx1200", catches=["s/s_endpgm/s_nop/"])
    new = [line for line in test.text.splitlines() if "RUN:" in line and line not in before]
    assert [line.rpartition("=")[2] for line in new] == [f"{shared}GFX12,GFX12-{name}" for name in ("SDAG", "GISEL")]
    assert all("gfx1200" in line and "gfx1100" not in line for line in new) and "-global-isel" in new[1]
    assert test.text.count("-LABEL: empty:") == (1 if shared else 2)
    remaining = iter(test.text.splitlines())
    assert all(line in remaining for line in before.splitlines())
    test.becomes_sound("--remove-target=gfx1200")
    assert test.text == before


def test_a_removed_target_takes_the_checks_that_only_it_read(subject):
    test = subject(SELECTORS + EMPTY_KERNEL + ADD_PAIR)
    test.becomes_sound()
    test.becomes_sound("--remove-target=gfx1100", catches=["s/_add_/_sub_/", "s/s_endpgm/s_nop/"])
    assert "GFX11" not in test.text
    test.is_refused("--remove-target=gfx900", saying="error")


def test_a_processor_that_llvm_does_not_know_is_refused(subject):
    test = subject(SELECTORS + ADD_PAIR)
    test.becomes_sound()
    test.is_refused("--add-target=gfx1999", saying="gfx1999")


def test_a_folder_gets_a_target_where_it_fits(subject, litcheck, llvm_bin):
    gpu = subject(SELECTORS + ADD_PAIR)
    other = subject("; RUN: opt -S < %s | FileCheck %s\n" + ADD_PAIR, "other.ll")
    gpu.becomes_sound(), other.becomes_sound()
    before = gpu.text, other.text
    assert litcheck("update", f"--llvm={llvm_bin}", "--add-target=gfx1200", ".").returncode == 0
    assert "gfx1200" in gpu.text and other.text == before[1]
    assert litcheck("update", f"--llvm={llvm_bin}", "--remove-target=gfx1200", ".").returncode == 0
    assert (gpu.text, other.text) == before
