"""`--help`, and the reasons that an option of the real tools is missing."""

import re
import textwrap

from litcheck_harness.llvm.identity import CANNOT_HONOUR, LLVM_VERSION

_PURPOSES = {
    "opt": "optimiser and analysis printer",
    "llc": "code generator",
    "llvm-as": "assembler, from text to bitcode",
    "llvm-dis": "disassembler, from bitcode to text",
}
_REASONS = {
    r"(.*-)?polly.*": "it has no Polly",
    r"print(-all)?-options|debug-buffer-size|show-annotations": "only the real tool acts on it",
    r"run-pass": "it has no MIR parser",
    r"load(-pass-plugin)?": "it cannot load plugins",
    r"enable-new-pm|passes|p|regalloc-npm": "its llc has only the legacy pass manager",
}


def help_text(tool: str, flags: list[str]) -> str:
    listed = textwrap.fill(" ".join(f"-{name}" for name in sorted(flags)), 100, break_on_hyphens=False)
    return (
        f"usage: litcheck {tool} [OPTIONS] [FILE]\n\n"
        f"LLVM {LLVM_VERSION}'s {_PURPOSES[tool]}, with no LLVM installed. These options of {tool} work as in LLVM:\n\n"
        f"{textwrap.indent(listed, '  ')}\n\n"
        "So do those of LLVM's passes and back ends, which --help-hidden lists.\n"
        f"Any other option is an error, with exit status {CANNOT_HONOUR}.\n"
    )


def why_missing(name: str) -> str:
    return next((why for names, why in _REASONS.items() if re.fullmatch(names, name)), "it has no such option")
