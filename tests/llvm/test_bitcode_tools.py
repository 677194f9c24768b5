"""The embedded llvm-as and llvm-dis, against LLVM's own and in RUN lines."""

import subprocess
from pathlib import Path

import pytest

SAMPLE = (Path(__file__).parent / "Inputs" / "sample.ll").read_bytes()
BROKEN = b"define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}\n"
ASSEMBLY = b'target datalayout = "e"\ntarget triple = "x86_64-linux"\nmodule asm "levitate"\n'
INDEX = b'^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))\n^1 = gv: (guid: 1)\n^2 = flags: 8\n'
ROUND_TRIP = "; RUN: llvm-as < %s | llvm-dis | FileCheck %s\n; CHECK: @g = global i8 16\n@g = global i8 u0x10\n"


@pytest.fixture
def made_by(llvm_bin, tmp_path):
    def run(tool, *arguments, text=b""):
        return subprocess.check_output([llvm_bin / tool, *arguments], input=text, cwd=tmp_path)

    return run


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("", SAMPLE),
        ("sample.ll -d", b'@g = external global i8\n^0 = gv: (name: "g")\n'),
        ("-data-layout=e-p:16:16 -o out", SAMPLE),
        ("-disable-verify", BROKEN),
        ("", ASSEMBLY),
        ("", INDEX),
        ("", b""),
    ],
    ids=["plain", "with an index", "layout", "unverified", "assembly", "only an index", "empty"],
)
def test_llvm_as_writes_llvms_bitcode(both, made_by, arguments, text):
    def records(outcome):
        """All but the name of the release, which Debian's has a later one of."""
        status, output, errors, files = outcome
        bitcode = output or files.get("out") or files["sample.bc"]
        dump = made_by("llvm-bcanalyzer", "-dump", text=bitcode).partition(b"Summary of")[0].splitlines()
        return status, errors, sorted(files), [line for line in dump if b"22.1." not in line and b"Words" not in line]

    ours, theirs = map(records, both(f"llvm-as {arguments}", text))
    assert ours == theirs


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("", BROKEN),
        ("", b"define"),
        ("", b"BC\xc0\xde"),
        ("missing.ll", b""),
        ("a.ll b.ll", b""),
        ("-o missing/a.bc", b""),
        ("-data-layout=bad", b""),
        ("-disable-output sample.ll", b""),
    ],
)
def test_llvm_as_writes_nothing(both, arguments, text):
    ours, theirs = both(f"llvm-as {arguments}", text)
    assert ours == theirs


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "sample.ll - missing",
        "sample.ll -o out",
        "sample.ll sample.ll -o out",
        "-o -",
        "-o missing/out",
        "-disable-output",
        "-materialize-metadata -set-importing",
        "-print-thinlto-index-only",
    ],
)
@pytest.mark.parametrize("modules", [1, 2])
def test_llvm_dis_prints_llvms_text(both, made_by, tmp_path, arguments, modules):
    made_by("opt", "-module-summary", "-o", "one.bc", text=SAMPLE)
    ours, theirs = both(f"llvm-dis {arguments}", made_by("llvm-cat", "-b", "-o", "-", *["one.bc"] * modules))
    assert ours == theirs


def test_llvm_dis_warns_and_fails_as_llvms_does(both, made_by):
    old_debug_info = SAMPLE.replace(b'"Debug Info Version", i32 3', b'"Debug Info Version", i32 1')
    bitcode = made_by("llvm-as", "-disable-verify", text=old_debug_info)
    for text in (bitcode, bitcode[:600], b"", SAMPLE):
        ours, theirs = both("llvm-dis", text)
        assert ours == theirs
        assert ours[2].startswith(b"llvm-dis: ")


def test_the_commands(litcheck, embedded):
    bitcode = litcheck("llvm-as", input=ROUND_TRIP.encode(), text=False).stdout
    assert b"\n@g = global i8 16\n" in litcheck("llvm-dis", input=bitcode, text=False).stdout


@pytest.mark.parametrize("flags", [["--llvm=embedded"], []], ids=["asked for", "for a lone file"])
def test_a_round_trip_needs_no_llvm(litcheck, embedded, tmp_path, flags):
    (tmp_path / "trip.ll").write_text(ROUND_TRIP)
    done = litcheck("run", "-v", *flags, "trip.ll", env={"PATH": str(tmp_path)})
    assert done.returncode == 0, done.stdout


def test_a_named_folder_without_them_leaves_them_to_the_suite(litcheck, llvm_bin, tmp_path):
    (tmp_path / "few").mkdir()
    (tmp_path / "few" / "opt").symlink_to(llvm_bin / "opt")
    (tmp_path / "trip.ll").write_text(ROUND_TRIP)
    assert litcheck("run", "--llvm=few", "trip.ll", env={"PATH": str(llvm_bin)}).returncode == 0
    assert litcheck("run", "--llvm=few", "trip.ll", env={"PATH": str(tmp_path)}).returncode == 1
