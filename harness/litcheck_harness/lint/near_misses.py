"""Lines that were meant as a directive of one of the test's own prefixes, and that FileCheck takes for comments."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.source import SUFFIXES, Remark, Source, split_suffix
from litcheck_harness.lint.spelling import is_code, is_sentence, one_slip_apart, slip_for

_SWITCHED_OFF = re.compile(r"(?i)(?:^|[-_])(?:FIXME|TODO|XXX|DISABLED|COM)(?:[-_]|$)")
_DETACHED_SUFFIX = re.compile(rf"[ \t.-]+({'|'.join(SUFFIXES)}|COUNT-\d+):", re.IGNORECASE)
_MODIFIER = re.compile(r"(?:\{[A-Za-z, ]*\}+|[(\[{]+(?i:LITERAL)[)\]}]+)(-[A-Z]+)?(?=:)")
_INSTEAD_OF_COLON = re.compile(r"\{LITERAL\}(?=\s)|[.,=](?=\s)|(?=[%@]|\[\[|\{\{)")
_SURE_CODE = re.compile(r"[%@$=]|\[\[|\{\{|\w_\w|^\s*[:;]")
_MENTION = re.compile(r"(?:is|are|was|would|should|does|doesn't|can|can't|cannot|will|lines?|directives?|here)\b")


def is_switched_off(word: str, prefixes: Collection[str]) -> bool:
    """FIXME-CHECK, CHECK-DISABLED and XCHECK are meant to be skipped."""
    prefix = split_suffix(word)[0]
    crossed_out = (re.sub("^[Xx]+[-_]?", "", prefix), re.sub("[-_]?[Xx]{1,3}$", "", prefix))
    return bool(_SWITCHED_OFF.search(word)) or any(rest != prefix and rest in prefixes for rest in crossed_out)


def near_miss(remark: Remark, source: Source) -> Finding | None:
    word = remark.word
    suffix = split_suffix(word)[1]
    if word.rstrip("-") in source.prefixes and (detached := _DETACHED_SUFFIX.match(remark.rest)):
        return _misspelt(remark, word + detached[0][:-1], [f"{word.rstrip('-')}-{detached[1].upper()}"])
    if word.endswith("-") and split_suffix(word[:-1])[1] and source.is_directive(word[:-1]) and not remark.has_colon:
        return _missing_colon(replace(remark, word=word[:-1]), bare=False, written=word)
    if source.is_directive(word):
        if modifier := _MODIFIER.match(remark.rest):
            return _misspelt(remark, word + modifier[0], [word + (modifier[1] or "") + "{LITERAL}"])
        is_prose = not suffix and word != "CHECK" and not _SURE_CODE.search(remark.rest)
        return None if is_prose and source.continues_prose(remark.line) else _missing_colon(remark, not suffix, word)
    if not remark.has_colon or is_switched_off(word, source.prefixes):
        return None
    if choices := _in_right_case(word, source):
        meant = choices[0]
        # `Check: the loop is gone` is how a sentence may start.
        if meant in source.prefixes and (word.istitle() or word.islower()) and not is_code(remark.argument):
            return None
        message = f"FileCheck skips this line: '{word}:' should be '{meant}:'"
        return Finding(remark.line, Rule.WRONG_CASE, message, _repair(remark, word, choices))
    if choices := _with_right_suffix(word, source):
        finding = _misspelt(remark, word, choices)
        return replace(finding, repair=None) if _may_be_a_prefix(word, choices[0]) else finding
    # It may as well belong to a RUN line that is lost, so it is not repaired.
    nearest = _with_right_prefix(remark, source)
    return replace(_misspelt(remark, word, [nearest]), repair=None) if nearest else None


def _may_be_a_prefix(word: str, directive: str) -> bool:
    """CHECK-HOT and CHECK-SEXT end in words of their own, and may be those of a lost RUN line."""
    written, meant = (name.upper().replace("_", "-").rpartition("-")[2] for name in (word, directive))
    return written[:1] != meant[:1] and meant[1:] in (written[1:], written[2:])


def _misspelt(remark: Remark, written: str, choices: Sequence[str]) -> Finding:
    meant = " or ".join(f"'{choice}:'" for choice in choices)
    message = f"FileCheck skips this line: '{written}:' is no directive; did you mean {meant}?"
    return Finding(remark.line, Rule.MISSPELT_DIRECTIVE, message, _repair(remark, written, choices))


def _repair(remark: Remark, written: str, choices: Sequence[str]) -> tuple[str, str] | None:
    rest = (remark.word + remark.rest).removeprefix(written)
    colon = rest[: rest.find(":") + 1]
    return (written + colon, choices[0] + colon) if len(choices) == 1 else None


def _missing_colon(remark: Remark, bare: bool, written: str) -> Finding | None:
    text = remark.argument
    if remark.has_misplaced_colon:
        meant = not (bare and is_sentence(text))
    elif mark := _INSTEAD_OF_COLON.match(remark.rest):
        meant = (not bare or remark.word == "CHECK") and is_code(remark.rest[mark.end() :])
    elif remark.rest[:1] not in ("", " ", "\t"):
        meant = False
    elif not bare:
        meant = not _MENTION.match(text) and (not is_sentence(text) or is_code(text.partition(" ")[0]))
    else:
        # A prefix is often the name of a processor or a mode, and so the first word of a heading.
        meant = is_code(text) or (remark.word == "CHECK" and len(text.split()) == 1 and text.islower())
    message = f"FileCheck skips this line: a colon must follow '{remark.word}' directly"
    return Finding(remark.line, Rule.MISSING_COLON, message, remark.with_colon(written)) if meant else None


def _in_right_case(word: str, source: Source) -> list[str]:
    prefix, suffix = split_suffix(word.upper())
    return [known + suffix for known in sorted(source.prefixes) if known.upper() == prefix]


def _with_right_suffix(word: str, source: Source) -> list[str]:
    if word in source.suffixed_prefixes or word in source.named_prefixes:
        return []  # CHECK-SDAG is near CHECK-DAG, but a CHECK-SDAG-NEXT shows it to be a prefix.
    for prefix in sorted(source.prefixes, key=lambda prefix: (-len(prefix), prefix)):
        if not word.startswith(prefix):
            continue
        tail = word[len(prefix) :].upper()
        if count := re.fullmatch(r"[-_]*(?:COUNT|CONUT|COUT|CNT)[-_]*(\d+)", tail):
            return [f"{prefix}-COUNT-{count[1]}"]
        first, _, others = tail.strip("-_").replace("_", "-").partition("-")
        if first in SUFFIXES and f"{prefix}-{others}" in source.prefixes:
            return [f"{prefix}-{others}-{first}"]
        if first in SUFFIXES and (others in ("", *SUFFIXES) or re.fullmatch(r"COUNT-\d+", others)):
            return [f"{prefix}-{suffix}" for suffix in dict.fromkeys([first, others]) if suffix]
        near = [suffix for suffix in SUFFIXES if one_slip_apart(first, suffix) or sorted(first) == sorted(suffix)]
        if near and not others and tail[0] in "-_":
            return [f"{prefix}-{suffix}" for suffix in near]
    return []


def _with_right_prefix(remark: Remark, source: Source) -> str | None:
    prefix, suffix = split_suffix(remark.word)
    if not suffix and (not prefix.isupper() or is_sentence(remark.argument)):
        return None
    meant = slip_for(prefix, source.prefixes)
    # A whole block under CHECKA is that of a lost RUN line, however near CHECKB is.
    return meant + suffix if meant and source.uses[prefix] <= 3 else None
