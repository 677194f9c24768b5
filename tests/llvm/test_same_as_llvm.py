"""The embedded tools against LLVM's own: the same status, the same bytes on both streams, the same files.

Debian's build is a later patch release, and has other defaults for ARMv7-A and MIPS64. The commands avoid those.
"""

import os
import re
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "Inputs" / "sample.ll"
X86 = "-mtriple=x86_64-unknown-linux-gnu"

TRIPLES = """
    aarch64-linux-gnu arm64-apple-macosx aarch64-linux-android28 aarch64-linux-android29 thumbv7m-none-eabi hexagon
    loongarch64 mipsel powerpc64le-linux riscv64-fuchsia s390x-linux sparcv9 ve wasm32 i686-pc-cygwin x86_64-openbsd
    x86_64-w64-mingw32 bogus
"""
LLC = f"""
    {X86} -O0 -frame-pointer=all -asm-verbose=false
    {X86} -O 3 -mcpu=haswell -mattr=-avx2,FMA -mattr=+bmi -enable-no-signed-zeros-fp-math
    {X86} -relocation-model=pic -code-model=large -function-sections -data-sections -use-ctors
    {X86} -code-model=medium -large-data-threshold=4 -align-loops=0x40 -addrsig -emulated-tls
    {X86} -show-mc-encoding -x86-asm-syntax intel -trap-func=halt -disable-tail-calls
    {X86} -basic-block-sections=all -unique-basic-block-section-names -stackrealign
    {X86} -fp-contract=fast -mc-relax-all -debugger-tune=sce -dwarf-version=3 -dwarf-directory=0
    {X86} -filetype=obj
    {X86} -filetype=obj -split-dwarf-file=a.dwo -split-dwarf-output=a.dwo -o a.o
    {X86} -stop-after=finalize-isel
    {X86} -start-after=codegenprepare -stop-before=greedy -regalloc=default
    {X86} -pass-remarks-analysis=prologepilog -pass-remarks-output=remarks.yaml -filetype=null
    {X86} -march=x86 -mcpu=unheard-of
    -mtriple=thumbv7em-none-eabi -mcpu=cortex-m7 -float-abi=hard -fp-contract=fast -denormal-fp-math=preserve-sign
    -mtriple=aarch64 -tls-size=12 -global-isel -global-isel-abort=2
    -mtriple=riscv64 -mattr=+d -target-abi lp64d
    -mtriple=xcore -filetype=obj
    {X86} sample.ll
    {X86} -O4
    {X86} -stop-after=nothing
    {X86} -o missing/a.s
    {X86} missing.ll
    {X86} -filetype=pdf
    {X86} -asm-verbose=maybe
    {X86} -regalloc=psychic
    {X86} -align-loops=4294967296
    {X86} -align-loops=-0 -tls-size=08 -output-asm-variant=0O1 -filetype= a.ll b.ll
    {X86} -align-loops=0B1000000 -tls-size=000000000000000000000000000014 -output-asm-variant=0o1
    {X86} -dwarf-version=2147483648 -dwarf-version=+4 -dwarf-version=-0x80000000
    {X86} -dwarf-version=-1 -dwarf-version=4
    {X86} -large-data-threshold=18446744073709551615
    {X86} -large-data-threshold=18446744073709551616
    {X86} -pass-remarks-hotness-threshold=-5 -pass-remarks-hotness-threshold=auto
    {X86} -pass-remarks-hotness-threshold=0x5 -pass-remarks-hotness-threshold=9223372036854775808
    {X86} -binutils-version=2.35.1
    {X86} -binutils-version=2.4294967296
    {X86} -Ofast -O1st
    {X86} -O=
    {X86} -W=often
    {X86} -mattr=help,avx
    {X86} -split-dwarf-output=missing/a.dwo
    {X86} -o -h
    -march=abacus
    a.ll b.ll
    -o
"""
OPT = f"""
    -S
    -S sample.ll -o out.ll -passes=instcombine -mcpu=ignored-without-a-target
    -S {X86} -O2 -mattr=+avx2 -vector-library=LIBMVEC
    -S {X86} -Oz -disable-loop-unrolling -inline-threshold 3
    -S {X86} -p instcombine -disable-builtin=strlen
    -S {X86} -passes=instcombine -disable-simplify-libcalls -discard-value-names
    -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=instcombine -enable-builtin=strlen
    -S -mtriple=riscv32 -target-abi=ilp32e -strip-debug -strip-named-metadata
    -S {X86} -data-layout=e-p:16:16-i32:16
    -S -passes=loop-unroll<O3;runtime> -unroll-count=2 -verify-each
    -S -passes=aa-eval -aa-pipeline=basic-aa -print-all-alias-modref-info
    -disable-output -passes=print<scalar-evolution> -o unused
    -disable-output {X86} -passes=print<cost-model> -cost-kind=all
    -S {X86} -loop-reduce -codegenprepare
    -S {X86} -O2 -pass-remarks=.* -pass-remarks-output=remarks.yaml
    -S -passes=dce -strip-debug -enable-debugify
    -S -passes=dce -strip-debug -debugify-each
    -S -O1 -pgo-kind=pgo-instr-gen-pipeline -profile-file=a.profraw
    -S -O2 -print-pipeline-passes
    -o /dev/null -passes=globaldce -debug-pass-manager=quiet -print-after-all
    -S -passes=nothing -o removed.ll
    -S -passes=function(
    -S -aa-pipeline=nothing
    -S -instcombine
    -S -O1 -O2
    -S -O1 -passes=dce
    -S -mtriple=bogus
    -S -data-layout=bad
    -S -disable-builtin=nothing
    -S -inline-threshold=many
    -S -codegen-opt-level=4294967296
    -S -passes=dce -strip-debug -debugify-each -enable-debugify
    -S -p
    -S missing.ll
"""
COMMANDS = [
    *(f"llc -mtriple={triple}" for triple in TRIPLES.split()),
    *(f"llc {line.strip()}" for line in LLC.strip().splitlines()),
    *(f"opt {line.strip()}" for line in OPT.strip().splitlines()),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command(both, command):
    ours, theirs = both(command, SAMPLE.read_bytes())
    assert ours == theirs


@pytest.mark.parametrize("tool", ["opt -S", "llc"])
@pytest.mark.parametrize(
    "text",
    [
        b"define void @f() {\n  ret i32 0\n}\n",
        b"define i32 @f() {\n  %a = add i32 %a, 1\n  ret i32 %a\n}\n",
        b"\xef\xbb\xbfdefine void @f() {\n  ret void\n}\n",
        b'; caf\xe9\r\ndefine void @"\xc3\xa9\xff"() {\r\n  ret void\r\n}',
        b"BC\xc0\xde",
        b"",
        b'define void @f() "warn-stack-size"="1" {\n'
        b"  %a = alloca [99 x i64]\n  store volatile i8 0, ptr %a\n  ret void\n}\n",
        b"@g = global i8 0\ndefine ptr @f() {\n  ret ptr @g\n}\n"
        b'!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Code Model", i32 4}\n',
    ],
    ids=lambda text: re.sub(r"\W+", "-", ascii(text))[2:50],
)
def test_an_input(both, tool, text):
    ours, theirs = both(f"{tool} {X86}", text)
    assert ours == theirs


@pytest.mark.parametrize("instruction", [b"NOP", b"levitate"])
def test_inline_assembly_for_this_machine(both, instruction):
    text = b'define void @f() {\n  call void asm "%s", ""(), !srcloc !0\n  ret void\n}\n!0 = !{i64 9}\n'
    ours, theirs = both(f"llc -mtriple={os.uname().machine}-linux", text % instruction)
    assert ours == theirs


@pytest.mark.parametrize("flags", ["-O2", "-module-summary", f"{X86} -loop-reduce"])
def test_bitcode_out_and_in(both, flags):
    """Bitcode names the release that wrote it, so it is compared by what it reads back as."""
    ours, theirs = both(f"opt {flags}", SAMPLE.read_bytes())
    assert ours[1].startswith(b"BC\xc0\xde")
    readings = [
        *both("opt -S -preserve-ll-uselistorder", ours[1]),
        *both("opt -S -preserve-ll-uselistorder", theirs[1]),
    ]
    assert len({reading[1] for reading in readings}) == 1
    assert b"@multiply_add" in readings[0][1]
