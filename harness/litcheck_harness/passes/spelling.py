"""A dumped function without what two builds may spell differently and mean the same by."""

import re
from collections.abc import Callable
from functools import partial

Spelling = Callable[[bytes], bytes]

_SAVE_POINTS = re.compile(rb"^(?:save/restore points|save points?|restore points?)\b.*\n", re.MULTILINE)
_INTRINSIC_CALL = re.compile(rb"(@llvm\.[\w.]+)\(.*")
_NEGATIVE = re.compile(rb"(?<= )-\d+(?=,|$)", re.MULTILINE)
_NUMBERED = re.compile(
    rb"""
      [ ]*;[ ](?:preds[ ]=|Function[ ]Attrs:[ ]*$).*
    | (?<=[ ])[#]\d+              # A group of attributes. The comment above the function spells out its own.
    | (?<=!)\d+                   # Metadata.
    | ^\d+B(?=\t)                 # A slot index.
    | (?<=<)0x[0-9a-f]{8,}(?=>)   # An address in the compiler.
    """,
    re.VERBOSE | re.MULTILINE,
)
_IR_NAME = re.compile(rb'%([-\w.$]+|"[^"]*")|^([-\w.$]+|"[^"]*")(?=:)', re.MULTILINE)
_VIRTUAL_REGISTER = re.compile(rb"%(\d+)()")

_IR_ANNOTATIONS = re.compile(
    rb"""
      ^;.*\n
    | ,?[ ]![\w.]+[ ]!(?!\w)
    | ,[ ]align[ ]\d+
    | [ ](?:align[ ]\d+|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|noundef|nonnull|noalias|readonly|readnone
          |writeonly|writable|dead_on_return|dead_on_unwind|nocapture|nofree|returned|local_unnamed_addr|unnamed_addr
          |dso_local|tail)(?=[ ,)]|$)
    | [ ](?:captures|range|nofpclass|dereferenceable|dereferenceable_or_null|dead_on_return)\([^()]*\)
    | [ ]initializes\((?:\([^()]*\)(?:,[ ])?)*\)
    """,
    re.VERBOSE | re.MULTILINE,
)
_MACHINE_ANNOTATIONS = re.compile(
    rb"""
      ^(?:\#[ ]Machine[ ]code|Function[ ]Live[ ]Ins|[ ]*liveins:|[ ]*successors:|;).*\n
    | [ ]::[ ]\(.*
    | [ ]?\(%ir-block[^)]*\)
    | (?<=^bb\.)(?:\d+)\.[^:\s]*
    | (?<![\w-])(?:killed|renamable|dead|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|nofpexcept|noconvergent
          |contract|debug-instr-number[ ]\d+)[ ]
    | (?<=[\w])(?::(?:_|[a-z]\w*))(?=[ ,(]|$)
    | <regmask[^>]*>
    | \b\d+[ ](?=/\*[ ]reg)
    | (?<=/\*[ ]reg)[^*]*
    | ,[ ]debug-location.*
    """,
    re.VERBOSE | re.MULTILINE,
)


def spellings_to_try(releases_differ: bool, emits_code: bool, old_input: bytes, new_input: bytes) -> list[Spelling]:
    """From the one that sets most aside. Within a release a flag such as `nsw` is no matter of spelling."""
    if not releases_differ:
        return [_without_numbering, bytes]
    if not emits_code:
        return [_without_annotations, _without_numbering, without_save_points]
    # The reader upgrades the calls of an intrinsic whose signature has changed. The code for them stays the same.
    old_calls, new_calls = _intrinsic_calls(old_input), _intrinsic_calls(new_input)
    upgraded = {name for name in old_calls.keys() & new_calls.keys() if old_calls[name] != new_calls[name]}
    return [partial(_without_arguments, upgraded)]


def without_save_points(text: bytes) -> bytes:
    """Some releases say in every dump that there are none."""
    return _SAVE_POINTS.sub(b"", text)


def _without_numbering(text: bytes) -> bytes:
    """With values named in the order in which they occur: `%a = add %7, %7` becomes `%0 = add %1, %1`."""
    text = _NUMBERED.sub(b"", without_save_points(text))
    numbers: dict[bytes, bytes] = {}

    def renumber(found: re.Match[bytes]) -> bytes:
        return numbers.setdefault(found[1] or found[2], b"%%%d" % len(numbers))

    return (_VIRTUAL_REGISTER if _is_machine_code(text) else _IR_NAME).sub(renumber, text)


def _without_annotations(text: bytes) -> bytes:
    """Only the instructions and their operands. Attributes, flags and register classes come and go with releases."""
    if not _is_machine_code(text):
        return _IR_ANNOTATIONS.sub(b"", _without_numbering(text))
    text = _NEGATIVE.sub(_as_unsigned, _MACHINE_ANNOTATIONS.sub(b"", text))
    return _without_numbering(b"# Machine code\n" + text)


def _as_unsigned(number: re.Match[bytes]) -> bytes:
    value = int(number[0])
    return b"%d" % (value % 2**32) if value >= -(2**31) else number[0]


def _intrinsic_calls(text: bytes) -> dict[bytes, list[bytes]]:
    calls: dict[bytes, list[bytes]] = {}
    for call in _INTRINSIC_CALL.finditer(_without_annotations(text)):
        calls.setdefault(call[1], []).append(call[0])
    return calls


def _without_arguments(intrinsics: set[bytes], text: bytes) -> bytes:
    return _without_annotations(_INTRINSIC_CALL.sub(lambda call: call[1 if call[1] in intrinsics else 0], text))


def _is_machine_code(text: bytes) -> bool:
    return text.startswith(b"# Machine code")
