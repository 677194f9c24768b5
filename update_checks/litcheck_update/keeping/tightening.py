"""What someone has made stricter in a generated block, and the block that follows it must keep."""

import re
from collections.abc import Sequence

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.reading.checks import CheckLine
from litcheck_update.keeping.authorship import wording

_ANCHOR = re.compile(r"^\{\{\^\}\} ?| ?\{\{\$\}\}$")


def tightened(old: Sequence[CheckLine], new: Sequence[CheckLine], *, same_flags: bool) -> list[CheckLine]:
    """A line keeps its `{{^}}` and `{{$}}`. Where the first below the label was a `-NEXT`, so is what comes there."""
    result = list(new)
    if any(_ANCHOR.search(check.text) for check in old):
        for was, now in common_lines(*([_ANCHOR.sub("", wording(check)) for check in side] for side in (old, new))):
            if len(_ANCHOR.findall(old[was].text)) > len(_ANCHOR.findall(new[now].text)) and not new[now].literal:
                result[now] = new[now]._replace(text=old[was].text)
    before, after = _first_of_body(old), _first_of_body(new)
    was_bound = same_flags and before is not None and old[before].suffix == "NEXT"
    if was_bound and after is not None and not new[after].suffix:
        result[after] = result[after]._replace(suffix="NEXT")
    return result


def respelt(line: str, check: CheckLine, stricter: CheckLine) -> str:
    if stricter.text != check.text:
        line = stricter.text.join(line.rsplit(check.text, 1))
    if stricter.suffix == check.suffix:
        return line
    lead, _, rest = line.partition(check.prefix)
    # Generators pad a plain check so that its text lines up with that of a `-NEXT`.
    return f"{lead}{check.prefix}-{stricter.suffix}{rest.replace(':      ', ': ', 1)}"


def _first_of_body(block: Sequence[CheckLine]) -> int | None:
    start = next((at for at, check in enumerate(block) if check.suffix == "LABEL"), 0)
    return next((at for at in range(start, len(block)) if block[at].suffix not in ("LABEL", "SAME")), None)
