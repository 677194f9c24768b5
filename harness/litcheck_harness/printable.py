"""Makes users' text safe to show."""

import re

# Control characters but tab and newline, the marks that reorder text, and what neither UTF-8 nor XML can carry.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With each character that a terminal or a parser would act on spelt as an escape, such as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """For a name or a path, which may hold a newline too."""
    return visible(text).replace("\n", "\\n")
