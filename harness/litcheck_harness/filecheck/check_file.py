"""Check text and options to parsed checks, which can then be matched against any number of inputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from litcheck_harness.filecheck.defines import Defines
from litcheck_harness.filecheck.directives import Directive, DirectiveKind, scan
from litcheck_harness.filecheck.names import Names
from litcheck_harness.filecheck.options import Options, validate
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.pattern_reader import NEVER, BadPattern, PatternReader
from litcheck_harness.filecheck.source import Complaint, Refusal, Source, as_bytes, as_text, canonical

Check: TypeAlias = tuple[Directive, Pattern]
Step: TypeAlias = tuple[Directive, Pattern, Sequence[Check]]
"""A check that must match in order, and the `-DAG` and `-NOT` checks that stand before it."""


class CheckFile(NamedTuple):
    source: Source
    options: Options
    directives: list[Directive]
    """Those that check something, in the order of the file."""
    steps: list[Step]
    implicit: list[Check]
    strings: Mapping[bytes, bytes]
    numbers: Mapping[bytes, int]
    complaints: list[Complaint]
    """About `--implicit-check-not` patterns. LLVM prints these, and goes on."""


def parse_checks(text: bytes, options: Options, name: str = "<checks>") -> CheckFile | Refusal:
    if refusal := validate(options):
        return refusal
    names = Names()
    defines = Defines(options.defines, names)
    if defines.complaints:
        return Refusal(tuple(defines.complaints))
    source = Source(name, canonical(text, options.strict_whitespace))
    checks = CheckFile(source, options, [], [], [], defines.strings, defines.numbers, [])
    reader = PatternReader(options, names)
    refusal = _read_implicit(checks, reader) or _read_directives(checks, reader) or _unused_prefixes(checks)
    return Refusal((*checks.complaints, *refusal.complaints), refusal.status) if refusal else checks


def _keeps_blanks(options: Options) -> bool:
    return options.strict_whitespace and options.match_full_lines


def _read_implicit(checks: CheckFile, reader: PatternReader) -> Refusal | None:
    flag = b"-implicit-check-not='"
    for text in map(as_bytes, checks.options.implicit_check_not):
        source = Source("command line", flag + text + b"'")
        text = text if _keeps_blanks(checks.options) else text.rstrip(b" \t")
        directive = Directive(DirectiveKind.NOT, "IMPLICIT-CHECK", 0, 0, len(flag), text, source)
        try:
            checks.implicit.append((directive, reader.read(directive)))
        except BadPattern as bad:
            checks.implicit.append((directive, bad.remains))
            checks.complaints.extend(bad.fault.complaints(source, directive.offset))
            if bad.fault.status == 1:
                return Refusal((), 1)
    return None


def _read_directives(checks: CheckFile, reader: PatternReader) -> Refusal | None:
    source, options, directives, steps, implicit = checks[:5]
    unordered = implicit
    comment, end_of_file, label, dag, not_ = (
        DirectiveKind.COMMENT,
        DirectiveKind.EOF,
        DirectiveKind.LABEL,
        DirectiveKind.DAG,
        DirectiveKind.NOT,
    )
    for directive in scan(source, options.prefixes, options.comments, _keeps_blanks(options)):
        kind = directive.kind
        if kind is comment:
            continue
        if kind is end_of_file:
            if unordered:
                steps.append((directive, NEVER, unordered))
            break
        if not directive.text and (complaint := _malformed(directive)):
            return Refusal((complaint,))
        try:
            pattern = reader.read(directive)
        except BadPattern as bad:
            return Refusal(tuple(bad.fault.complaints(source, directive.offset)), bad.fault.status)
        if (kind is label or not steps) and (message := _misplaced(directive, pattern)):
            return Refusal((Complaint(message, source, directive.start),))
        directives.append(directive)
        if kind is dag or kind is not_:
            if unordered is implicit:
                unordered = implicit.copy()
            unordered.append((directive, pattern))
        else:
            steps.append((directive, pattern, unordered))
            unordered = implicit
    return None


def _malformed(directive: Directive) -> Complaint | None:
    kind, prefix, _, start, offset, _, source, _, _ = directive
    if kind is DirectiveKind.MISSPELLED:
        return Complaint(f"misspelled directive '{as_text(source.text[start:offset])}'", source, start)
    if kind is DirectiveKind.BAD_NOT:
        return Complaint(f"unsupported -NOT combo on prefix '{prefix}'", source, offset)
    if kind is DirectiveKind.BAD_COUNT:
        return Complaint(f"invalid count in -COUNT specification on prefix '{prefix}'", source, offset)
    return None


def _misplaced(directive: Directive, pattern: Pattern) -> str | None:
    """What is wrong with a label, or with a directive that no ordered check precedes."""
    kind, prefix = directive.kind, directive.prefix
    if kind is DirectiveKind.LABEL and any(
        block.uses or (block.defines and not block.format) for block in pattern.blocks
    ):
        return f"found '{prefix}-LABEL:' with variable definition or use"
    if kind in (DirectiveKind.NEXT, DirectiveKind.SAME, DirectiveKind.EMPTY):
        return f"found '{prefix}-{kind.name}' without previous '{prefix}: line"
    return None


def _unused_prefixes(checks: CheckFile) -> Refusal | None:
    options = checks.options
    unused = sorted(set(options.prefixes) - {directive.prefix for directive in checks.directives})
    if not unused or (checks.directives and options.allow_unused_prefixes):
        return None
    if checks.implicit and not options.check_prefixes:
        return None
    listed = ", ".join(f"'{prefix}:'" for prefix in unused)
    return Refusal((Complaint(f"error: no check strings found with prefix{'es' * (len(unused) > 1)} {listed}"),))
