"""The flags that `opt` and `llc` turn into attributes of every function."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from litcheck_harness.llvm.drivers import target
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType, choices
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.library import Library

_DENORMAL_FLAGS = ("denormal-fp-math", "denormal-fp-math-f32")
FLAGS: FlagTypes = {
    **dict.fromkeys(_DENORMAL_FLAGS, choices("ieee preserve-sign positive-zero dynamic")),
    "disable-tail-calls": ValueType.SWITCH,
    "frame-pointer": choices("none non-leaf all reserved non-leaf-no-reserve"),
    "stackrealign": ValueType.SWITCH,
    "trap-func": ValueType.TEXT,
}
_FUNCTION_INDEX = 0xFFFFFFFF


@dataclass(frozen=True)
class _Attributes:
    llvm: Library
    context: Address

    def get(self, function: Address, name: str) -> str | None:
        attribute = self.llvm.call("LLVMGetStringAttributeAtIndex", function, _FUNCTION_INDEX, name.encode(), len(name))
        if not attribute:
            return None
        size = cxx.allocate(4)
        return cxx.text_at(self.llvm.call("LLVMGetStringAttributeValue", attribute, size), cxx.read(size, 4))

    def make(self, name: str, value: str) -> Address:
        data = os.fsencode(value)
        return self.llvm.call("LLVMCreateStringAttribute", self.context, name.encode(), len(name), data, len(data))

    def set(self, function: Address, name: str, value: str) -> None:
        self.llvm.call("LLVMAddAttributeAtIndex", function, _FUNCTION_INDEX, self.make(name, value))


def apply(llvm: Library, flags: Flags, context: Address, module: Address, *, name_processor: bool = True) -> None:
    attributes = _Attributes(llvm, context)
    cpu, features = (target.cpu(llvm, flags), target.features(llvm, flags)) if name_processor else ("", "")
    defaults, overrides = _defaults(flags, cpu), _overrides(flags)
    if defaults or overrides or features:
        for function in walk(llvm, "Function", module):
            for name, value in defaults.items():
                if attributes.get(function, name) is None:
                    attributes.set(function, name, value)
            for name, value in overrides.items():
                attributes.set(function, name, value)
            if features:
                own = attributes.get(function, "target-features")
                attributes.set(function, "target-features", f"{own},{features}" if own else features)
    if "trap-func" in flags:
        handler = attributes.make("trap-func-name", flags.text("trap-func"))
        for call in (*_calls_of(llvm, module, b"llvm.trap"), *_calls_of(llvm, module, b"llvm.debugtrap")):
            llvm.call("LLVMAddCallSiteAttribute", call, _FUNCTION_INDEX, handler)


def _defaults(flags: Flags, cpu: str) -> dict[str, str]:
    """For the functions that do not say otherwise."""
    defaults = {name: f"{flags.text(name)},{flags.text(name)}" for name in _DENORMAL_FLAGS if name in flags}
    if cpu:
        defaults["target-cpu"] = cpu
    if "frame-pointer" in flags:
        defaults["frame-pointer"] = flags.text("frame-pointer")
    for name in ("no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"):
        if f"enable-{name}" in flags:
            defaults[name] = str(flags.on(f"enable-{name}")).lower()
    return defaults


def _overrides(flags: Flags) -> dict[str, str]:
    overrides = {"stackrealign": ""} if flags.on("stackrealign") else {}
    if "disable-tail-calls" in flags:
        overrides["disable-tail-calls"] = str(flags.on("disable-tail-calls")).lower()
    return overrides


def _calls_of(llvm: Library, module: Address, name: bytes) -> list[Address]:
    callee = llvm.call("LLVMGetNamedFunction", module, name)
    users = [llvm.call("LLVMGetUser", use) for use in walk(llvm, "Use", callee)] if callee else []
    return [
        user for user in users if llvm.call("LLVMIsACallInst", user) and llvm.call("LLVMGetCalledValue", user) == callee
    ]


def walk(llvm: Library, kind: str, parent: Address) -> Iterator[Address]:
    item = llvm.call(f"LLVMGetFirst{kind}", parent)
    while item:
        yield item
        item = llvm.call(f"LLVMGetNext{kind}", item)
