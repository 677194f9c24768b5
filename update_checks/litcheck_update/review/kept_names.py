"""Finds variables of IR checks that an update has left with the name of another argument or block.

An update keeps the old names. Before version 5 a check binds a block, and in version 1 an argument, where it is first
used. So a branch whose targets are exchanged gets the very check that it had:

    br i1 %c, label %no, label %yes        br i1 [[C]], label [[YES:%.*]], label [[NO:%.*]]

Only the output shows this. The old checks may have had the names wrong too, so it is a suspicion and no more.
"""

import re
from collections.abc import Sequence

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import Language
from litcheck_update.review.check_diff import checked_texts

_BOUND_BY_USE = re.compile(r"(?<=.)\[\[(\w+):%\.\*\]\]")
_NAME = re.compile(r"(?<=\[\[)\w+")
_ARGUMENT_OR_BLOCK = re.compile(r"%([A-Za-z_.][-\w.$]*)(?=[,)])|^([A-Za-z_.][-\w.$]*):")


def with_true_names(checks: tuple[CheckLine, ...], printed: Sequence[str], language: Language) -> tuple[CheckLine, ...]:
    """`printed` is the function in the output, with its heading."""
    unbound = {name for check in checks if check.suffix == "NEXT" for name in _BOUND_BY_USE.findall(check.text)}
    if not unbound:
        return checks
    lines = [" ".join(language.instruction(line).split()) for line in printed]
    owners = {}
    for line in lines:
        if line.startswith("define ") or line.endswith(":"):
            for argument, block in _ARGUMENT_OR_BLOCK.findall(line):
                owners[f"%{argument or block}"] = re.sub(r"\W", "_", argument or block).upper()
    suspects = unbound.intersection(owners.values())

    texts = [text.short for text in checked_texts(checks)]
    renamed = {}
    for in_checks, in_output in common_lines(language.without_names(texts), language.without_names(lines)):
        names = (language.local_name.findall(text) for text in (texts[in_checks], lines[in_output]))
        for variable, value in zip(*names, strict=False):
            if (name := variable.strip("[]")) in suspects and value in owners:
                renamed[name] = owners[value]
    return tuple(
        check._replace(text=_NAME.sub(lambda name: renamed.get(name[0], name[0]), check.text)) for check in checks
    )
