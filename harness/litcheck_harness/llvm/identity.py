"""What can be said of the embedded LLVM without loading it."""

EMBEDDED = "embedded"
"""Its name where a folder of tools could stand."""
LLVMLITE_VERSION = "0.50.0"
LLVM_VERSION = "22.1.0"
REGISTERED_TARGETS = (
    *("aarch64", "amdgpu", "arm", "avr", "bpf", "hexagon", "lanai", "loongarch", "mips", "msp430"),
    *("nvptx", "powerpc", "riscv", "sparc", "spirv", "systemz", "ve", "webassembly", "x86", "xcore"),
)
CANNOT_HONOUR = 125
"""The status of an embedded tool that was asked for something that only the real one can do."""
