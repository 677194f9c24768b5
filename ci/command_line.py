"""Writes docs/command-line.md from the commands' own help. With --check, fails if the page is out of date."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PAGE = Path(__file__).parents[1] / "docs" / "command-line.md"
COMMANDS = ("init", "run", "update", "mend", "review", "reduce", "snapshot", "lint", "audit", "shims")
COMMON_GROUPS = ("choosing tests", "tools", "suite configuration")
_INTRODUCTION = """\
# The command line

<!-- Written by `python -m ci.command_line`. -->
`litcheck COMMAND --help` prints the same. `run` also takes all of lit's flags. `filecheck`, `opt`, `llc`, `llvm-as` and
`llvm-dis` take those of LLVM's tools.
"""
_ENTRY = re.compile(r"^  (\S.*?)(?:\n? {2,}(\S.*))?$", re.MULTILINE)
"""A flag, and its help on the same line or the next."""


class Entry(NamedTuple):
    group: str
    usage: str
    meaning: str

    @property
    def flag(self) -> str:
        return re.split("[ ,]", self.usage)[0]

    def __str__(self) -> str:
        return f"- `{self.usage}`: {self.meaning}" if self.meaning else f"- `{self.usage}`"


def read_help(*command: str) -> tuple[str, list[Entry]]:
    """The description and the flags."""
    env = {**os.environ, "COLUMNS": "10000"}
    text = subprocess.check_output([sys.executable, *command, "--help"], env=env, text=True)
    _usage, *paragraphs = text.split("\n\n")
    entries = []
    for paragraph in paragraphs:
        title, _, body = paragraph.partition(":\n")
        for found in _ENTRY.finditer(re.sub(r"\n {4,}", "  ", body)):
            entries.append(Entry(title, found[1], found[2] or ""))
    return paragraphs[0], [entry for entry in entries if entry.flag != "-h"]


def page() -> str:
    helps = {name: read_help("-m", "litcheck", name) for name in COMMANDS}
    common = [entry for entry in helps["audit"][1] if entry.group in COMMON_GROUPS]
    of_lit = read_help("-c", "from lit.main import main; main()")[1]
    lines = [_INTRODUCTION]
    for name, (description, entries) in helps.items():
        known = {entry.flag for entry in (*common, *(of_lit if name == "run" else ()))}
        lines += [f"## {name}", "", description, ""]
        lines += [str(entry) for entry in entries if entry.flag not in known]
        lines.append("")
    lines += ["## Common flags", ""]
    for group in COMMON_GROUPS:
        lines += [f"### {group.capitalize()}", ""]
        lines += [str(entry) for entry in common if entry.group == group]
        lines.append("")
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8", newline="\n")
    elif PAGE.read_text(encoding="utf-8") != page():
        print(f"{PAGE.name} is out of date; run `python -m ci.command_line`", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
