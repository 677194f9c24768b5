"""The parts that `split-file` makes of a test, as lines."""

from collections.abc import Sequence

from litcheck_harness.builtin_programs.split_file import part_lines


def parts_of(lines: Sequence[str]) -> dict[str, range]:
    """By its name, the lines of each, from 0. Its separator is the line before."""
    text = "".join(f"{line}\n" for line in lines)
    if "--- " not in text:
        return {}
    parts = {}
    for name, numbers in part_lines(text.encode(errors="surrogateescape")).items():
        # Those count from 1, and take in the line after the last newline.
        parts[name] = range(numbers.start - 1, numbers.stop - 2)
    return parts


def only_part(lines: Sequence[str], name: str | None) -> Sequence[str]:
    """What a FileCheck reads that is given this part, or else the whole test. Each line keeps its number."""
    if name is None:
        return lines
    part = parts_of(lines).get(name, range(0))
    return [""] * part.start + list(lines[part.start : part.stop])
