"""The units in which checks and output are compared."""

import re
from functools import lru_cache
from itertools import permutations

WORD = re.compile(rb"(?:[$#]?-(?=\d)|[%@!$#])?[\w\x80-\xff]+")
"""With its sigil or its sign: `%x`, `-1`."""
TOKEN = re.compile(WORD.pattern + rb"|.", re.DOTALL)
BARE_WORD = re.compile(rb"[\w\x80-\xff]+")
_NUMBER = re.compile(rb"[#$]?-?\d\w*")
_SERIAL_NUMBER = re.compile(rb"(?<=[A-Za-z_%!$.])\d+|(?<=[a-z]\[)\d+:\d+")
_SHORTEST_STEM = 4
_NEGATIONS = (b"un", b"in", b"il", b"ir", b"im", b"non", b"dis")
_OPPOSITES = (
    (rb"pass(ed|es)?|ok|success(ful)?|succeeded", rb"fail(ed|s|ure)?"),
    (rb"enabled?", rb"disabled?"),
    (rb"accepted", rb"rejected"),
    (rb"error", rb"warning|remark|note"),
)


def is_word(token: bytes) -> bool:
    return WORD.fullmatch(token) is not None


def is_number(word: bytes) -> bool:
    return _NUMBER.fullmatch(word) is not None


def are_of_one_sort(word: bytes, other: bytes) -> bool:
    """Two numbers, or two registers or values."""
    return (is_number(word) and is_number(other)) or (word[:1] in (b"%", b"$") and word[:1] == other[:1])


def without_serial_numbers(text: bytes) -> bytes:
    """`%12 = add v3, 4` becomes `% = add v, 4`: what stays when values and registers are numbered anew."""
    return _SERIAL_NUMBER.sub(b"", text)


def are_opposites(word: bytes, other: bytes) -> bool:
    """`safe` and `unsafe`, or `PASS` and `FAIL`."""
    for one, two in permutations((word.lower(), other.lower())):
        if len(one) >= _SHORTEST_STEM and any(two == negation + one for negation in _NEGATIONS):
            return True
        if any(re.fullmatch(first, one) and re.fullmatch(second, two) for first, second in _OPPOSITES):
            return True
    return False


@lru_cache(maxsize=4096)
def are_variants(word: bytes, other: bytes) -> bool:
    """Whether one word looks like another spelling of the other, as `v_add_f32_e32` does of `v_add_f32`."""
    from rapidfuzz.distance import Indel

    if min(len(word), len(other)) < _SHORTEST_STEM:
        return False
    return word in other or other in word or Indel.normalized_similarity(word, other) >= 0.85
