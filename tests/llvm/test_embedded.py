"""What the embedded tools do with no other LLVM to compare with: their commands, their refusals, their crashes."""

import shlex
import shutil
import signal

import pytest

from litcheck_harness.llvm.identity import CANNOT_HONOUR, LLVM_VERSION, LLVMLITE_VERSION, REGISTERED_TARGETS

pytestmark = pytest.mark.usefixtures("embedded")

IDENTITY = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n"
ASSEMBLY = 'module asm "nop"\n'
UNKNOWN_GC = 'define void @f() gc "unheard-of" {\n  ret void\n}\n'


def test_the_commands(litcheck):
    assert "  ret i32 %x\n" in litcheck("opt", "-S", "-passes=instsimplify", input=IDENTITY).stdout
    assert "\tmovl\t%edi, %eax\n" in litcheck("llc", "-mtriple=x86_64-linux", input=IDENTITY).stdout


def test_help_lists_the_tools_own_options(embedded, tmp_path):
    opt, llc = (embedded(tool, ["--help"], tmp_path).stdout.decode().split() for tool in ("opt", "llc"))
    assert ("-passes" in opt, "-passes" in llc, "-filetype" in llc) == (True, False, True)


def test_the_stated_version_and_targets_are_the_librarys(embedded, tmp_path):
    assert f"LLVM version {LLVM_VERSION}\n".encode() in embedded("llc", ["--version"], tmp_path).stdout
    other_names = {"amdgpu": "amdgcn", "loongarch": "loongarch64", "powerpc": "ppc64", "riscv": "riscv64"}
    other_names["webassembly"] = "wasm32"
    for target in REGISTERED_TARGETS:
        done = embedded("llc", [f"-march={other_names.get(target, target)}"], tmp_path)
        assert (target, done.returncode, done.stderr) == (target, 0, b"")


@pytest.mark.parametrize(
    ("command", "text", "named"),
    [
        ("opt -S -no-such-option", "", "'-no-such-option': it has no such option"),
        ("opt -S -O3 -polly", "", "'-polly': it has no Polly"),
        ("opt -S -passes=polly-custom<scops>", "", "'polly-custom<scops>': it has no Polly"),
        ("opt -S -load-pass-plugin=a.so", "", "'-load-pass-plugin=a.so': it cannot load plugins"),
        ("opt -S -loop-reduce -aa-pipeline=tbaa", "", "'-aa-pipeline'"),
        ("opt -S -cspgo-kind=cspgo-instr-use-pipeline", "", "'-cspgo-kind'"),
        ("opt -S -mtriple=m68k", "", "'m68k': it has no such back end"),
        ("opt -mtriple=armv7 -module-summary", ASSEMBLY, "inline assembly for ARM"),
        ("opt -S -print-options", "", "'-print-options'"),
        ("opt @flags", "", "'@flags'"),
        ("opt -mtriple @flags", "", "'@flags'"),
        ("llc -filetype=pdf -load=a.so", "", "'-load=a.so'"),
        ("llc -mtriple=x86_64", UNKNOWN_GC.replace("unheard-of", "ocaml"), "the collector 'ocaml'"),
        ("llvm-dis -show-annotations", "", "'-show-annotations'"),
        ("llc -run-pass=greedy", "", "'-run-pass=greedy': it has no MIR parser"),
        ("llc a.mir", "", "'a.mir': it has no MIR parser"),
        ("llc -x mir", "", "it has no MIR parser"),
        ("llc -basic-block-sections=list.txt", "", "'-basic-block-sections=list.txt'"),
        ("llc -mtriple=riscv64", ASSEMBLY, "inline assembly for RISCV"),
    ],
)
def test_what_cannot_be_honoured_is_named_and_writes_nothing(embedded, tmp_path, command, text, named):
    tool, *arguments = shlex.split(command)
    done = embedded(tool, [*arguments, "-o", "out"], tmp_path, text.encode())
    assert (done.returncode, list(tmp_path.iterdir())) == (CANNOT_HONOUR, [])
    assert named in done.stderr.decode()


def test_a_crash_is_a_signal_with_the_pass_and_leaves_no_file(embedded, tmp_path):
    done = embedded("opt", ["-S", "-passes=trigger-crash-function", "-o", "out"], tmp_path, IDENTITY.encode())
    assert (done.returncode, list(tmp_path.iterdir())) == (-signal.SIGABRT, [])
    assert b'Running pass "trigger-crash-function" on function "f"' in done.stderr


def test_a_fault_of_the_driver_is_a_refusal_and_not_the_tools_error(embedded, tmp_path, monkeypatch):
    monkeypatch.setattr("litcheck_harness.llvm.drivers.files.create_context", lambda *_: 1 / 0)
    done = embedded("opt", [], tmp_path)
    assert (done.returncode, b"cannot go on after ZeroDivisionError" in done.stderr) == (CANNOT_HONOUR, True)


def test_a_full_disk_is_an_error(embedded, tmp_path):
    done = embedded("opt", ["-S", "-o", "/dev/full"], tmp_path, IDENTITY.encode())
    assert (done.returncode, b"No space left on device" in done.stderr) == (1, True)


def test_statistics_are_printed_at_the_end(embedded, tmp_path):
    done = embedded("opt", ["-disable-output", "-passes=instsimplify", "-stats"], tmp_path, IDENTITY.encode())
    assert b"1 instsimplify - Number of redundant instructions removed" in done.stderr


@pytest.mark.parametrize(
    ("command", "report"),
    [
        ("opt -disable-output -passes=dce -time-passes", b"DCEPass"),
        ("llc -filetype=null -time-passes", b"Pass execution timing report"),
        ("opt -disable-output -passes=dce -debug-counter=dce-transform=1 -print-debug-counter", b"Counters and values"),
        ("opt -disable-output -passes=instcombine -debug-only=instcombine", b"IC: Visiting"),
    ],
)
def test_other_reports_are_printed(embedded, tmp_path, command, report):
    tool, *arguments = command.split()
    done = embedded(tool, arguments, tmp_path, IDENTITY.encode())
    assert (done.returncode, report in done.stderr) == (0, True)


def test_in_a_run_a_crash_can_be_expected_and_a_refusal_cannot(litcheck, tmp_path):
    (tmp_path / "litcheck.yaml").write_text("llvm: embedded\n")
    (tmp_path / "crash.ll").write_text(f"; RUN: not --crash llc < %s\n{UNKNOWN_GC}")
    (tmp_path / "refusal.ll").write_text("; RUN: not opt -polly %s 2>/dev/null\n")
    output = litcheck("run", "-a", ".").stdout
    assert f"PASS: {tmp_path.name} :: crash.ll" in output
    assert f"UNRESOLVED: {tmp_path.name} :: refusal.ll" in output
    assert "the embedded opt cannot honour '-polly': it has no Polly" in output


@pytest.mark.parametrize(
    ("release", "reason"),
    [
        (LLVMLITE_VERSION, "so it is not llvmlite's wheel from PyPI"),
        ("0.44.0", "llvmlite is 0.44.0"),
        (None, f"it needs llvmlite {LLVMLITE_VERSION}, which is not installed"),
    ],
)
def test_without_its_llvmlite_only_the_embedded_llvm_is_lost(litcheck, llvm_bin, tmp_path, release, reason):
    packages = tmp_path / "packages"
    # A folder without `__init__.py` is no package, so hiding the real one takes more.
    hide = "import importlib.machinery as m; find = m.PathFinder.find_spec\n"
    hide += "m.PathFinder.find_spec = lambda name, *rest: None if name == 'llvmlite' else find(name, *rest)\n"
    (packages / "llvmlite" / "binding").mkdir(parents=True)
    if release:
        (packages / "llvmlite" / "__init__.py").touch()
        shutil.copy(llvm_bin / "count", packages / "llvmlite" / "binding" / "libllvmlite.so")
        (packages / f"llvmlite-{release}.dist-info").mkdir()
        (packages / f"llvmlite-{release}.dist-info" / "METADATA").write_text(f"Name: llvmlite\nVersion: {release}\n")
    else:
        (packages / "sitecustomize.py").write_text(hide)
    (tmp_path / "a.ll").write_text("; RUN: opt -S %s | FileCheck %s\n; CHECK: ModuleID\n")
    environment = {"PYTHONPATH": str(packages)}
    assert litcheck("run", f"--llvm={llvm_bin}", "a.ll", env=environment).returncode == 0
    tool, run = litcheck("opt", env=environment), litcheck("run", "-v", "--llvm=embedded", "a.ll", env=environment)
    assert (tool.returncode, run.returncode) == (CANNOT_HONOUR, 2)
    assert f"{reason}; name an installed LLVM with --llvm=DIR" in tool.stderr
    assert (run.stdout, run.stderr.count(reason)) == ("", 1)
