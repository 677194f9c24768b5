"""The sizes and offsets that the embedded tools rely on, against what a compiler makes of LLVM's headers."""

import shutil
import subprocess

import pytest

from litcheck_harness.llvm.native import layout

HEADERS = """
    Analysis/AliasAnalysis Analysis/RuntimeLibcallInfo Analysis/TargetLibraryInfo Bitcode/BitcodeReader
    CodeGen/MachineModuleInfo IR/DiagnosticInfo IR/LLVMRemarkStreamer IR/ModuleSummaryIndex
    IRPrinter/IRPrintingPasses MC/TargetRegistry
    PassInfo Passes/PassBuilder Passes/StandardInstrumentations Support/SourceMgr Support/ToolOutputFile
    Target/TargetLoweringObjectFile Target/TargetMachine Transforms/Utils/Debugify
"""
PROGRAM = """
using namespace llvm;
template <class Method> long slot(Method method) { long at; memcpy(&at, &method, 8); return at / 8; }
template <class Setter> long first_bit(Setter set) {
  alignas(8) unsigned char bytes[sizeof(TargetOptions)] = {};
  set(*reinterpret_cast<TargetOptions *>(bytes));
  long bit = 0;
  while (!(bytes[bit / 8] >> bit % 8 & 1)) bit++;
  return bit;
}
"""


@pytest.mark.parametrize(("machine", "new_strings"), [("x86_64", 0), ("aarch64", 1)])
def test_the_layout_is_that_of_the_headers(llvm_bin, tmp_path, machine, new_strings):
    """The two machines lay classes out alike, given the same std::string, so either's compiler can check both."""
    include = llvm_bin.parent / "include"
    if not shutil.which("g++") or not (include / "llvm" / "Pass.h").exists():
        pytest.skip("needs g++ and LLVM 22's headers (Debian: g++ llvm-22-dev)")
    offsets, bits = layout.OFFSET.on(machine), layout.TARGET_OPTION_BIT.on(machine)
    stated = {
        **{f"sizeof({name})": value for name, value in layout.SIZE.on(machine).items()},
        **{f"offsetof({', '.join(name.rsplit('::', 1))})": value for name, value in offsets.items()},
        **{f"first_bit([](auto &o) {{ o.{name} = 1; }})": value for name, value in bits.items()},
        **{f"slot(&{name})": value for name, value in layout.SLOT.on(machine).items()},
        **layout.CONSTANT.on(machine),
    }
    # llvmlite's build has assertions, and with them some more fields.
    config = tmp_path / "llvm" / "Config" / "abi-breaking.h"
    config.parent.mkdir(parents=True)
    config.write_text("#define LLVM_ENABLE_ABI_BREAKING_CHECKS 1\n#define LLVM_ENABLE_REVERSE_ITERATION 0\n")
    includes = "".join(f'#include "llvm/{name}.h"\n' for name in HEADERS.split())
    prints = "".join(f'printf("%ld\\n", (long){expression});\n' for expression in stated)
    (tmp_path / "layout.cpp").write_text(f"{includes}{PROGRAM}int main() {{\n{prints}}}\n")
    flags = [
        "-w",
        "-std=c++17",
        "-fno-access-control",
        f"-D_GLIBCXX_USE_CXX11_ABI={new_strings}",
        "-I.",
        f"-I{include}",
    ]
    unused_code_goes = ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]
    subprocess.run(["g++", *flags, *unused_code_goes, "layout.cpp"], cwd=tmp_path, check=True)
    found = map(int, subprocess.check_output([tmp_path / "a.out"]).split())
    assert dict(zip(stated, found, strict=True)) == stated
