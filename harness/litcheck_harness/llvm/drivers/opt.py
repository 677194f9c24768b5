"""`opt`."""

import os

from litcheck_harness.llvm.drivers import attributes, files, legacy_passes, pipeline, target, target_options
from litcheck_harness.llvm.drivers.command_line import Grammar
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType
from litcheck_harness.llvm.drivers.job import DriverJob
from litcheck_harness.llvm.drivers.process import ToolError, ToolProcess
from litcheck_harness.llvm.drivers.triple import Triple, normalize
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address

FLAGS: FlagTypes = {
    **files.FLAGS,
    **target.FLAGS,
    **attributes.FLAGS,
    **pipeline.FLAGS,
    **dict.fromkeys(("S", "f", "disable-output", "disable-debug-info-type-map", "print-passes"), ValueType.SWITCH),
    **dict.fromkeys(("strip-debug", "strip-named-metadata", "bugpoint-enable-legacy-pm"), ValueType.SWITCH),
    **dict.fromkeys(("data-layout", "disable-builtin", "enable-builtin"), ValueType.TEXT),
    "codegen-opt-level": ValueType.UINT,
}
GRAMMAR = Grammar(FLAGS, {"p": "passes", "W": "no-warn"}, takes_passes=True)


def main(tool: ToolProcess, flags: Flags) -> int:
    llvm = tool.llvm
    if flags.on("print-passes"):
        pipeline.print_pass_names(tool)
        return 0
    legacy = legacy_passes.are_asked_for(flags)
    context = files.create_context(tool, flags)
    if not flags.on("disable-debug-info-type-map"):
        llvm.call("LLVMContext::enableDebugTypeODRUniquing", context)
    remarks = files.open_remarks(tool, flags, context)
    module = _read_module(tool, flags, context)
    output = _open_output(tool, flags)
    triple = Triple.of_module(llvm, module)
    machine = _machine(tool, flags, Triple.of_module(llvm, module))
    attributes.apply(llvm, flags, context, module, name_processor=triple.arch != "unknown")
    stream = output.stream if output else None
    if output and not flags.on("S") and not files.takes_bitcode(tool, flags, output):
        stream = None
    job = DriverJob(tool, flags, context, module, triple, machine, _library_info(tool, flags, triple))
    (legacy_passes if legacy else pipeline).run(job, stream)
    for file in filter(None, (output, remarks)):
        file.keep()
    return 0


def _read_module(tool: ToolProcess, flags: Flags, context: Address) -> Address:
    llvm = tool.llvm
    override = flags.text("mtriple") and normalize(llvm, flags.text("mtriple"))

    def choose_layout(own_triple: str, own_layout: str) -> str | None:
        if flags.text("data-layout"):
            return flags.text("data-layout")
        if own_layout or not (override or own_triple):
            return None
        layout = Triple.parse(llvm, override or own_triple).data_layout(flags.text("target-abi"))
        if not layout:
            tool.say("opt: warning: failed to infer data layout from target triple\n")
        return layout or None

    module = files.read_module(tool, flags.input, context, choose_layout)
    if flags.on("strip-debug"):
        llvm.call("StripDebugInfo", module)
    while flags.on("strip-named-metadata") and (node := llvm.call("LLVMGetFirstNamedMetadata", module)):
        llvm.call("Module::eraseNamedMetadata", module, node)
    if override:
        llvm.call("LLVMSetTarget", module, os.fsencode(override))
    if files.is_broken(tool, flags, module):
        raise ToolError(f"opt: {flags.input}: error: input module is broken!\n")
    # This is what honours -whole-program-visibility.
    no_symbols, always = cxx.allocate(4 * cxx.WORD), cxx.Pair(tool.callback(lambda: True, 0), 0)
    llvm.call("updateVCallVisibilityInModule", module, False, no_symbols, False, always)
    return module


def _open_output(tool: ToolProcess, flags: Flags) -> files.OutputFile | None:
    if flags.on("disable-output"):
        if flags.text("o"):
            tool.say("WARNING: The -o (output filename) option is ignored when\nthe --disable-output option is used.\n")
        return None
    return files.open_output(tool, flags.text("o") or "-")


def _machine(tool: ToolProcess, flags: Flags, triple: Triple) -> Address:
    """Null where the module has no target."""
    name = str(triple)
    if triple.arch == "unknown":
        if (arch := name.partition("-")[0]) not in ("", "unknown"):
            raise ToolError(f"opt: unrecognized architecture '{arch}' provided.\n")
        return 0
    try:
        found = target.look_up(tool, flags, triple)
    except target.NoSuchTarget as error:
        tool.say(f"opt: WARNING: failed to create target machine for '{name}': {error}\n")
        return 0
    options = target_options.from_flags(flags, triple)
    return target.create_machine(flags, found, triple, options, flags.number("codegen-opt-level"))


def _library_info(tool: ToolProcess, flags: Flags, triple: Triple) -> Address:
    info = target.library_info(flags, triple)
    if flags.on("disable-simplify-libcalls"):
        return info
    for verb, state in (("disable", 0), ("enable", 3)):
        for name in flags.every(f"{verb}-builtin"):
            function = cxx.allocate(4)
            if not tool.llvm.test("TargetLibraryInfoImpl::getLibFunc", info, cxx.string_ref(name), function):
                raise ToolError(f"opt: cannot {verb} nonexistent builtin function {name}\n")
            # The object starts with two bits of state for each function.
            byte, shift = divmod(2 * cxx.read(function, 4), 8)
            cxx.write_int(info + byte, cxx.read(info + byte, 1) & ~(3 << shift) | state << shift, 1)
    return info
