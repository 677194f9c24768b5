"""What someone has made stricter in a generated block, and the block that follows it must keep."""

import re
from collections.abc import Sequence

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import VARIABLE
from litcheck_update.keeping.authorship import wording

_ANCHORED = re.compile(r"(\{\{\^\}\} ?|)(.*?)( ?\{\{\$\}\}|)", re.DOTALL)


def with_anchors(old: Sequence[CheckLine], new: Sequence[CheckLine]) -> list[CheckLine]:
    """A line keeps its `{{^}}` and `{{$}}`, whatever its variables are called now."""
    result = list(new)
    if any(check.text.startswith("{{^}}") or check.text.endswith("{{$}}") for check in old):
        for was, now in common_lines(*([_bare(check) for check in side] for side in (old, new))):
            (start, _, end), (own_start, text, own_end) = _parted(old[was].text), _parted(new[now].text)
            if not new[now].literal:
                result[now] = new[now]._replace(text=(own_start or start) + text + (own_end or end))
    return result


def first_of_body(block: Sequence[CheckLine]) -> int | None:
    start = next((at for at, check in enumerate(block) if check.suffix == "LABEL"), 0)
    return next((at for at in range(start, len(block)) if block[at].suffix not in ("LABEL", "SAME")), None)


def respelt(line: str, check: CheckLine, stricter: CheckLine) -> str:
    if stricter.text != check.text:
        line = stricter.text.join(line.rsplit(check.text, 1))
    if stricter.suffix == check.suffix:
        return line
    lead, _, rest = line.partition(check.prefix)
    # Generators pad a plain check so that its text lines up with that of a `-NEXT`.
    return f"{lead}{check.prefix}-{stricter.suffix}{rest.replace(':      ', ': ', 1)}"


def _parted(text: str) -> tuple[str, ...]:
    return found.groups() if (found := _ANCHORED.fullmatch(text)) else ("", text, "")


def _bare(check: CheckLine) -> str:
    return re.sub(VARIABLE, "[[]]", _parted(wording(check))[1])
