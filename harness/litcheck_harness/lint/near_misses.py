"""Lines that were meant as a directive of one of the test's own prefixes, and that FileCheck takes for comments."""

import re
from collections.abc import Collection
from dataclasses import replace

from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.source import SUFFIXES, Remark, Source, split_suffix
from litcheck_harness.lint.spelling import is_code, is_sentence, one_slip_apart, slip_for

_SWITCHED_OFF = re.compile(r"(?i)(?:^|[-_])(?:FIXME|TODO|XXX|DISABLED|COM)(?:[-_]|$)")
_DETACHED_SUFFIX = re.compile(rf"[ \t.-]+({'|'.join(SUFFIXES)}|COUNT-\d+):", re.IGNORECASE)
_MODIFIER = re.compile(r"(?:\{[A-Za-z, ]*\}+|[(\[{]+(?i:LITERAL)[)\]}]+)(-[A-Z]+)?(?=:)")
_INSTEAD_OF_COLON = re.compile(r"\{LITERAL\}(?=\s)|[.,=](?=\s)|(?=[%@]|\[\[|\{\{)")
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
        return _misspelt(remark, word + detached[0][:-1], f"{word.rstrip('-')}-{detached[1].upper()}")
    if word.endswith("-") and split_suffix(word[:-1])[1] and source.is_directive(word[:-1]) and not remark.has_colon:
        return _missing_colon(replace(remark, word=word[:-1]), bare=False)
    if source.is_directive(word):
        if modifier := _MODIFIER.match(remark.rest):
            return _misspelt(remark, word + modifier[0], word + (modifier[1] or "") + "{LITERAL}")
        return _missing_colon(remark, bare=not suffix)
    if not remark.has_colon or is_switched_off(word, source.prefixes):
        return None
    if meant := _in_right_case(word, source):
        # `Check: the loop is gone` is how a sentence may start.
        if meant in source.prefixes and (word.istitle() or word.islower()) and not is_code(remark.argument):
            return None
        return Finding(remark.line, Rule.WRONG_CASE, f"FileCheck skips this line: '{word}:' should be '{meant}:'")
    meant = _with_right_suffix(word, source) or _with_right_prefix(remark, source)
    return _misspelt(remark, word, meant) if meant else None


def _misspelt(remark: Remark, written: str, meant: str) -> Finding:
    message = f"FileCheck skips this line: '{written}:' is no directive; did you mean '{meant}:'?"
    return Finding(remark.line, Rule.MISSPELT_DIRECTIVE, message)


def _missing_colon(remark: Remark, bare: bool) -> Finding | None:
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
    return Finding(remark.line, Rule.MISSING_COLON, message) if meant else None


def _in_right_case(word: str, source: Source) -> str | None:
    prefix, suffix = split_suffix(word.upper())
    return next((known + suffix for known in sorted(source.prefixes) if known.upper() == prefix), None)


def _with_right_suffix(word: str, source: Source) -> str | None:
    if word in source.suffixed_prefixes:
        return None  # CHECK-SDAG is near CHECK-DAG, but a CHECK-SDAG-NEXT shows it to be a prefix.
    for prefix in sorted(source.prefixes, key=lambda prefix: (-len(prefix), prefix)):
        if not word.startswith(prefix):
            continue
        tail = word[len(prefix) :].upper()
        if count := re.fullmatch(r"[-_]*(?:COUNT|CONUT|COUT|CNT)[-_]*(\d+)", tail):
            return f"{prefix}-COUNT-{count[1]}"
        first, _, others = tail.strip("-_").replace("_", "-").partition("-")
        if first in SUFFIXES and f"{prefix}-{others}" in source.prefixes:
            return f"{prefix}-{others}-{first}"
        if first in SUFFIXES and others in ("", *SUFFIXES):
            return f"{prefix}-{first}"
        near = [suffix for suffix in SUFFIXES if one_slip_apart(first, suffix) or sorted(first) == sorted(suffix)]
        if near and not others and tail[0] in "-_":
            return f"{prefix}-{near[0]}"
    return None


def _with_right_prefix(remark: Remark, source: Source) -> str | None:
    prefix, suffix = split_suffix(remark.word)
    if not suffix and (not prefix.isupper() or is_sentence(remark.argument)):
        return None
    meant = slip_for(prefix, source.prefixes)
    # A whole block under CHECKA is that of a lost RUN line, however near CHECKB is.
    return meant + suffix if meant and source.uses[prefix] <= 3 else None
