"""Bracket expressions: `[a-z]`, `[^,]`, `[[:space:]]`."""

from litcheck_harness.filecheck.regex.nodes import ANY_IN_LINE, BadRegex

_UNBALANCED = "brackets ([ ]) not balanced"
_BAD_CLASS = "invalid character class"
_BAD_ELEMENT = "invalid collating element"
_BAD_RANGE = "invalid character range"

_DIGIT, _UPPER, _LOWER, _GRAPH = (bytes(range(*ends)) for ends in ((48, 58), (65, 91), (97, 123), (33, 127)))
_CLASSES = {
    b"alnum": _DIGIT + _UPPER + _LOWER,
    b"alpha": _UPPER + _LOWER,
    b"blank": b" \t",
    b"cntrl": bytes([*range(1, 32), 127]),
    b"digit": _DIGIT,
    b"graph": _GRAPH,
    b"lower": _LOWER,
    b"print": _GRAPH + b" ",
    b"punct": _GRAPH.translate(None, _DIGIT + _UPPER + _LOWER),
    b"space": b" \t\n\v\f\r",
    b"upper": _UPPER,
    b"xdigit": _DIGIT + b"ABCDEFabcdef",
}
# POSIX's names for the ASCII characters that are not letters, in order.
_NAMES = (
    b"NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed "
    b"CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US space "
    b"exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe left-parenthesis "
    b"right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop slash/solidus zero one two "
    b"three four five six seven eight nine colon semicolon less-than-sign equals-sign greater-than-sign question-mark "
    b"commercial-at left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent "
    b"underscore/low-line grave-accent left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket "
    b"tilde DEL"
)


def parse_bracket(text: bytes, at: int, ignore_case: bool) -> tuple[bytes, int]:
    """The members of the expression whose `[` ends at `at`, and where the expression ends."""
    negated = text.startswith(b"^", at)
    at += negated
    members = bytearray()
    if text.startswith((b"]", b"-"), at):
        members.append(text[at])
        at += 1
    while at < len(text) and not text.startswith((b"]", b"-]"), at):
        term, at = _term(text, at)
        members += term
    if text.startswith(b"-", at):
        members += b"-"
        at += 1
    if at == len(text):
        raise BadRegex(_UNBALANCED)
    if ignore_case:
        members += members.swapcase()
    return ANY_IN_LINE.translate(None, members) if negated else bytes(sorted(set(members))), at + 1


def _term(text: bytes, at: int) -> tuple[bytes, int]:
    if text.startswith(b"-", at):
        raise BadRegex(_BAD_RANGE)
    if text.startswith(b"[:", at):
        return _named_class(text, at + 2)
    if text.startswith(b"[=", at):
        if text.startswith((b"-", b"]"), at + 2):
            raise BadRegex(_BAD_ELEMENT)
        code, at = _element(text, at + 2, b"=]")
        return bytes([code]), at
    first, at = _symbol(text, at)
    last = first
    if text.startswith(b"-", at) and text[at + 1 : at + 2] not in (b"", b"]"):
        last, at = _symbol(text, at + 1)
    # LLVM compares the ends as signed chars.
    low, high = (first ^ 128) - 128, (last ^ 128) - 128
    if low > high:
        raise BadRegex(_BAD_RANGE)
    return bytes(code & 255 for code in range(low, high + 1)), at


def _named_class(text: bytes, at: int) -> tuple[bytes, int]:
    if at == len(text):
        raise BadRegex(_UNBALANCED)
    end = at
    while text[end : end + 1].isalpha():
        end += 1
    if text[at:end] not in _CLASSES:
        raise BadRegex(_BAD_CLASS)
    if not text.startswith(b":]", end):
        raise BadRegex(_UNBALANCED if end == len(text) else _BAD_CLASS)
    return _CLASSES[text[at:end]], end + 2


def _symbol(text: bytes, at: int) -> tuple[int, int]:
    return _element(text, at + 2, b".]") if text.startswith(b"[.", at) else (text[at], at + 1)


def _element(text: bytes, at: int, closer: bytes) -> tuple[int, int]:
    end = text.find(closer, at)
    if end < 0:
        raise BadRegex(_UNBALANCED)
    if end == at + 1:
        return text[at], end + 2
    for code, names in zip(bytes(range(128)).translate(None, _UPPER + _LOWER), _NAMES.split(), strict=True):
        if text[at:end] in names.split(b"/"):
            return code, end + 2
    raise BadRegex(_BAD_ELEMENT)
