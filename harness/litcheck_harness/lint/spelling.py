"""Tells a typo from another word, and a sentence from a pattern."""

import re
from collections.abc import Iterable
from itertools import zip_longest

# None of these is a keyword of IR or an instruction, as `to`, `and`, `not` and `in` are.
_ENGLISH = re.compile(
    r"(?<![\w%@.$-])(?:the|that|this|these|those|there|is|are|was|were|be|been|has|have|had|does|do|did|we|it|its|they"
    r"|should|would|could|can|cannot|will|must|may|which|whether|when|because|but|only|also|here|below|above|lines?"
    r"|directives?|prefix(?:es)?|needs?|uses?|makes?|sure|an|how|what|why|\w+n't)(?![\w(=])",
    re.IGNORECASE,
)
_COMMAND = re.compile(r"^[\w%{}./-]+ (?!=).*(?:(?<!\S)%[sSt](?![\w,])|\| *FileCheck\b)|^\S+ +%[sSt]\b(?!,)")
_CODE = re.compile(r"[%@$=\[{_]|\w\(|[a-z]\.\w|(?:^|\s)[.!#]\w|\b[a-z]+\d+\b|:$|\b(?:ret[lq]?|br|call|define|void)\b")


def one_edit_apart(first: str, second: str) -> bool:
    """Whether one character is added, lost or changed, or two neighbours are swapped."""
    if first == second or abs(len(first) - len(second)) > 1:
        return False
    same = next(at for at, (a, b) in enumerate(zip_longest(first, second)) if a != b)
    a, b = first[same:], second[same:]
    is_added_or_lost = a[1:] == b or a == b[1:]
    is_changed = a[1:] == b[1:]
    is_swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return is_added_or_lost or is_changed or is_swapped


def typo_for(word: str, known: Iterable[str]) -> str | None:
    """The known word that this is a typo for. GFX8 is none for GFX9, nor SI for VI: such names are chosen to differ."""
    for other in sorted(known):
        is_long = max(len(word), len(other)) > 3
        if is_long and one_edit_apart(word, other) and _without_digits(other) != _without_digits(word):
            return other
    return None


def _without_digits(word: str) -> str:
    return re.sub(r"\d", "", word)


def has_filecheck_syntax(text: str) -> bool:
    return "}}" in text.partition("{{")[2] or "]]" in text.partition("[[")[2]


def is_sentence(text: str) -> bool:
    return _ENGLISH.search(text) is not None and not has_filecheck_syntax(text)


def is_command(text: str) -> bool:
    return _COMMAND.search(text) is not None and not is_sentence(text) and not has_filecheck_syntax(text)


def is_code(text: str) -> bool:
    """Stricter than not being a sentence: a heading such as `fast path` is neither."""
    return has_filecheck_syntax(text) or (_CODE.search(text.strip()) is not None and not is_sentence(text))
