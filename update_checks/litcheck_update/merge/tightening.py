"""Carries over to a new block what someone made stricter in the old one: `{{^}}`, `{{$}}`, and a first `-NEXT`."""

from collections.abc import Iterator, Sequence

from litcheck_harness.causes.diff import hunks
from litcheck_harness.reading.checks import CheckLine
from litcheck_update.testfile.code import LINE_END, LINE_START, wording


def tightened(old: Sequence[CheckLine], new: Sequence[CheckLine], *, same_flags: bool) -> list[CheckLine]:
    """The new block, line for line."""
    block = list(new)
    if any(check.text.startswith(LINE_START) or check.text.endswith(LINE_END) for check in old):
        for was, now in _counterparts(old, new):
            block[now] = _with_anchors_of(old[was].text, block[now])
    old_first, new_first = _first_of_body(old), _first_of_body(new)
    if old_first is None or new_first is None or not same_flags:
        return block
    if old[old_first].suffix == "NEXT" and not new[new_first].suffix:
        block[new_first] = block[new_first]._replace(suffix="NEXT")
    return block


def respelt(line: str, check: CheckLine, stricter: CheckLine) -> str:
    """The line of a generated check, made to hold a stricter form of it."""
    if stricter.text != check.text:
        line = stricter.text.join(line.rsplit(check.text, 1))
    if stricter.suffix == check.suffix:
        return line
    lead, _, rest = line.partition(check.prefix)
    # Generators pad a plain check so that its text lines up with that of a `-NEXT`.
    return f"{lead}{check.prefix}-{stricter.suffix}{rest.replace(':      ', ': ', 1)}"


def _counterparts(old: Sequence[CheckLine], new: Sequence[CheckLine]) -> Iterator[tuple[int, int]]:
    """The lines that stay, and for each changed line the first that comes in its place and shares most of its words."""
    before, after = list(map(_without_anchors, old)), list(map(_without_anchors, new))
    left = right = 0
    for gone, come in hunks(before, after):
        yield from zip(range(left, gone.start), range(right, come.start), strict=True)
        start = come.start
        for was in gone:
            words = set(before[was].split())
            if start < come.stop and before[was] != wording(old[was].text):
                now = max(range(start, come.stop), key=lambda at: len(words.intersection(after[at].split())))
                yield was, now
                start = now + 1
        left, right = gone.stop, come.stop
    yield from zip(range(left, len(old)), range(right, len(new)), strict=True)


def _without_anchors(check: CheckLine) -> str:
    return wording(check.text).removeprefix(LINE_START).removesuffix(LINE_END).strip()


def _with_anchors_of(old: str, check: CheckLine) -> CheckLine:
    if check.literal or not check.text:
        return check
    text = check.text
    if old.startswith(LINE_START) and not text.startswith("{{^"):
        text = old[: len(old) - len(old.removeprefix(LINE_START).lstrip())] + text
    if old.endswith(LINE_END) and not text.endswith("$}}"):
        text += old[len(old.removesuffix(LINE_END).rstrip()) :]
    return check._replace(text=text)


def _first_of_body(block: Sequence[CheckLine]) -> int | None:
    start = next((at for at, check in enumerate(block) if check.suffix == "LABEL"), 0)
    return next((at for at in range(start, len(block)) if block[at].suffix not in ("LABEL", "SAME")), None)
