"""What is common to the messages of one fault in many tests."""

import re

from litcheck_harness.causes.crashes import crash_in

_TELLING = re.compile(
    r"(?i:\berror\b)|^\w+Error: |Assertion|UNREACHABLE|: [Uu]nknown |[Cc]annot |not found|Bad machine code"
)
_TRACEBACK = re.compile(r"^ *Traceback \(most recent call last\):$|^ +File \".*\", line \d+", re.MULTILINE)
_EXCEPTION = re.compile(r"(?:\w+\.)*[A-Z]\w*(?:: .*)?")
_ONLY_A_VERDICT = re.compile(r"input module is broken|Broken (?:module|function) found|Found \d+ machine code errors")
"""The verifier has said what is wrong above these."""
_PLACE = re.compile(r"[^\s:]+:\d+(?::\d+)?: |^for RUN at line \d+, |<unknown>:\S* |(?<=: )(?:-|<stdin>): ")
_FOLDERS = re.compile(r"(?<![\w.])(?:\.{0,2}/|[\w.+-]+/(?=\S+\.(?:ll|mir|mlir|c|cpp|s)\b))(?:[^\s/:'\"]+/)*")
_ADVICE = re.compile(r"\.?\s+Try: .*")
_MACHINE_INSTRUCTION = re.compile(
    r"((?:unable to \w+ (?:\w+ )*?instruction|[Cc]annot select|instruction is not legal): )"
    r"(?:.*? = )?(?:[a-z]+ )*?(G_\w+|intrinsic \S+|\w+(?:::\w+)?)(?![a-z]* G_).*"
)
_PARTICULARS = re.compile(
    r"""(?<=in\ function:\ )[^\s)]+ | (?<=in\ function\ )\S+(?:\ .*?\):)?   # the function, and its type
    | (?<![\w.])[%@$](?!llvm\.)[\w.]+                                   # a value or a symbol
    | \b0x[0-9a-f]+\b | \bt\d+\b | (?<![\w.-])(?<!status\ )(?<!signal\ )\d+\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST = 200


def gist_of(message: str, test_name: str = "") -> str:
    """What failed, without places, numbers and names. Empty if the message says nothing.

    `LLVM ERROR: unable to legalize instruction: %3:_(s128) = G_MUL %1, %2 (in function: f)` gives
    `LLVM ERROR: unable to legalize instruction: G_MUL`.
    """
    lines = [line.strip()[: 5 * _LONGEST] for line in message.splitlines() if line.strip()]
    crash, line = crash_in(message), _exception(message) or _telling_line(lines)
    if crash and not line:
        return f"a crash {crash}"[:_LONGEST]
    line = line or next(iter(lines), "")
    line = _FOLDERS.sub("", _PLACE.sub("", _ADVICE.sub("", line)))
    if test_name:
        line = line.replace(test_name, "...")
    line = _PARTICULARS.sub("...", _MACHINE_INSTRUCTION.sub(r"\1\2", line))[:_LONGEST]
    return f"{line} (in the pass '{crash.pass_name}')" if crash and crash.pass_name else line


def _exception(message: str) -> str:
    """The line of the last Python exception: the first after the last frame that is indented less than it."""
    frames = list(_TRACEBACK.finditer(message))
    if not frames:
        return ""
    depth = len(frames[-1][0]) - len(frames[-1][0].lstrip())
    for line in message[frames[-1].end() :].splitlines()[1:]:
        if len(line) - len(line.lstrip()) < max(depth, 1) and _EXCEPTION.fullmatch(line.strip()):
            return line.strip()[: 5 * _LONGEST]
    return ""


def _telling_line(lines: list[str]) -> str:
    line = next(filter(_TELLING.search, lines), "")
    if not _ONLY_A_VERDICT.search(line):
        return line
    intrinsic = re.search(r"@llvm\.[a-z.]*[a-z]\b", "".join(lines[1:2]))
    return f"{lines[0]} ({intrinsic[0]})" if intrinsic else lines[0]


def from_first_error(log: str) -> str:
    """All of it, if no line tells of one."""
    if frames := list(_TRACEBACK.finditer(log)):
        return log[frames[-1].start() :]
    found = _TELLING.search(log)
    if not found or _ONLY_A_VERDICT.search(log):
        return log
    return log[log.rfind("\n", 0, found.start()) + 1 :]
