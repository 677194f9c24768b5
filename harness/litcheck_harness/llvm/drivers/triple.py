"""llvm::Triple, with the few questions that its header answers inline."""

import ctypes
import re
from dataclasses import dataclass

from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SIZE
from litcheck_harness.llvm.native.library import Library

_ReturnsStringRef = ctypes.CFUNCTYPE(cxx.Pair, ctypes.c_int)


@dataclass(frozen=True)
class Triple:
    llvm: Library
    address: Address

    @staticmethod
    def parse(llvm: Library, text: str) -> "Triple":
        address = cxx.allocate(SIZE["Triple"])
        llvm.call("Triple", address, cxx.string(text))
        return Triple(llvm, address)

    @staticmethod
    def of_module(llvm: Library, module: Address) -> "Triple":
        return Triple.parse(llvm, cxx.c_text(llvm.call("LLVMGetTarget", module)))

    def __str__(self) -> str:
        return cxx.read_string(self.address)

    @property
    def arch(self) -> str:
        return self._part("Arch")

    @property
    def os(self) -> str:
        return self._part("OS")

    def data_layout(self, abi: str) -> str:
        layout = cxx.allocate(cxx.STRING)
        self.llvm.call_into(layout, "Triple::computeDataLayout", self.address, cxx.string_ref(abi))
        return cxx.read_string(layout)

    def has_default_data_sections(self) -> bool:
        return self._part("ObjectFormat") == "xcoff" or self.arch.startswith("wasm")

    def has_default_emulated_tls(self) -> bool:
        environment = self._part("Environment")
        if environment == "android":
            version = re.search(r"-android(?:eabi)?(\d+)", str(self))
            if not version or int(version[1]) < 29:
                return True
        return (
            self.os in ("openbsd", "liteos") or environment == "ohos" or (self.os, environment) == ("windows", "cygnus")
        )

    def has_default_tlsdesc(self) -> bool:
        android_riscv = self.arch.startswith("riscv64") and self._part("Environment") == "android"
        return self.arch.startswith("aarch64") or android_riscv or self.os == "fuchsia"

    def _part(self, name: str) -> str:
        describe = _ReturnsStringRef(self.llvm.address(f"Triple::get{name}TypeName"))
        text = describe(cxx.read(self.address + OFFSET[f"Triple::{name}"], 4))
        return cxx.text_at(text.first, text.second)


def normalize(llvm: Library, text: str) -> str:
    return cxx.c_text(llvm.call("LLVMNormalizeTargetTriple", cxx.string_ref(text).first))
