"""Turns the generated checks of a function back into its code, if they hold all of it."""

import re
from collections.abc import Sequence

from litcheck_harness.noise.program import NoProofError
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import VARIABLE

_VARIABLE = re.compile(rf"(%?)({VARIABLE})")
_HIDES_NOTHING = {"{{^}}": "", "{{$}}": "", "{{ $}}": "", "{{ *$}}": "", "{{[l|q]}}": "", "{{[^@]+}}": " "}
_REGEX = re.compile(r"\{\{.*?\}\}+")
_LOCAL_PATTERNS = ("%.*", "%[0-9]+")
_SHARED_PATTERNS = ("[0-9]+", "![0-9]+", '[a-zA-Z0-9_$"\\\\.-]+')
"""Of attributes, metadata and globals. Functions share them, so they keep their names."""
_UNUSED_LABEL = re.compile(r"^\[\[(\w+):\.\*:\]\]$")
_DESCRIBED_SHUFFLE = re.compile(r"^(\w+) \{\{\.\*#\+\}\} ([xyz]mm\d+ = )")
"""X86 has its operands scrubbed, but a comment that says what it does. The target judges whether that is all."""
_STARTS_A_BLOCK = re.compile(r"(?:[#;/]+ %bb\.\d+|bb\.\d.*|\S+):(?: [#;/].*)?")


def code_of(checks: Sequence[CheckLine]) -> list[str]:
    """The variable `[[X:%.*]]` becomes the name `%<X>`, and the label `[[X:.*]]:` becomes `<X>:`."""
    lines: list[str] = []
    first_after_label = 1
    for check in checks:
        text = " ".join(check.text.split())
        text = _UNUSED_LABEL.sub(r"[[\1:.*]]:", text)
        text = _DESCRIBED_SHUFFLE.sub(r"\1 \2", text)
        if check.suffix == "SAME" and lines:
            lines[-1] += f" {text}"
            continue
        if check.suffix == "LABEL" and len(lines) <= 1:
            first_after_label = len(lines) + 1
        elif check.suffix == "":
            # Generators skip lines only below the heading, and the blank line above a block.
            if len(lines) > first_after_label and not _STARTS_A_BLOCK.fullmatch(text):
                raise NoProofError(f"the checks may skip lines above `{text}`")
        elif check.suffix not in ("NEXT", "EMPTY"):
            raise NoProofError(f"the proof does not know -{check.suffix} checks")
        lines.append(text)
    lines = _with_names(lines)
    return [code for line in lines if (code := _without_regexes(line))]


def _with_names(lines: Sequence[str]) -> list[str]:
    local: set[str] = set()
    for line in lines:
        for found in _VARIABLE.finditer(line):
            name, is_defined, pattern = found[2][2:-2].partition(":")
            if not is_defined or pattern in _SHARED_PATTERNS:
                continue
            is_block = pattern == ".*" and (found[1] or line == f"{found[0]}:")
            if pattern not in _LOCAL_PATTERNS and not is_block:
                raise NoProofError(f"the checks leave out a part of `{line}`")
            # Machine IR may write one register twice, and its generator then binds the variable again.
            is_written_again = pattern == "%[0-9]+" and " = " in line[found.end() :]
            if name in local and not is_written_again:
                raise NoProofError(f"the variable {name} stands for two values")
            local.add(name)

    def spelt(found: re.Match[str]) -> str:
        name = found[2][2:-2].partition(":")[0]
        if name not in local:
            return f"{found[1]}<<{name}>>"
        if found.string == f"{found[0]}:":
            return f"<{name}>"
        return f"%<{name}>"

    return [_VARIABLE.sub(spelt, line) for line in lines]


def _without_regexes(line: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        if found[0] not in _HIDES_NOTHING:
            raise NoProofError(f"the checks leave out a part of `{line}`")
        return _HIDES_NOTHING[found[0]]

    if "[[" in line:
        raise NoProofError(f"the checks leave out a part of `{line}`")
    return _REGEX.sub(replacement, line).strip()
