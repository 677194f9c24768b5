"""Where one of LLVM's tools crashed, from the stack dump that it printed."""

import re
from typing import NamedTuple

_RUNNING_PASS = re.compile(r"""^\s*\d+\.\s+Running pass ['"](.*?)['"] on """, re.MULTILINE)
_FRAME = re.compile(r"^\s*(?:#\d+ +|\d+ +\S+ +)0x[0-9a-f]+ ([^(\s].*)", re.MULTILINE)
_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
# The frames that report a crash are the same for every crash.
_REPORTING = re.compile(
    r"sys::|[Ss]ignal|CrashRecovery|^_*(?:GI_+)?(?:pthread_kill|raise|abort|assert|restore_rt|libc_|nl_load_domain)"
    r"|report_?[Ff]atal|llvm_unreachable"
)
_TOP_FRAMES = 3


class Crash(NamedTuple):
    pass_name: str
    """The innermost pass that was running. Empty if none was."""
    frames: tuple[str, ...]
    """The innermost functions that have names."""

    def __str__(self) -> str:
        places = []
        if self.pass_name:
            places.append(f"in the pass '{self.pass_name}'")
        if self.frames:
            places.append(f"at {' < '.join(self.frames)}")
        return " ".join(places)


def crash_in(log: str) -> Crash | None:
    passes = _RUNNING_PASS.findall(log)
    frames = []
    for frame in _FRAME.finditer(log):
        name = _function_name(frame[1])
        if name and not _REPORTING.search(name):
            frames.append(name)
        if len(frames) == _TOP_FRAMES:
            break
    if not passes and not frames:
        return None
    return Crash(passes[-1] if passes else "", tuple(frames))


def _function_name(signature: str) -> str:
    """`bool llvm::Foo<int>::bar(int) + 12` gives `Foo::bar`."""
    signature = signature.replace("(anonymous namespace)::", "").replace("llvm::", "")
    count = 1
    while count:
        signature, count = _TEMPLATE_ARGUMENTS.subn("", signature)
    called = re.search(r"([\w:~]+)\(", signature)
    return called[1] if called else signature.partition(" ")[0]
