"""Lines that were meant as a directive of one of the test's own prefixes, and that FileCheck takes for comments."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from litcheck_harness.lint.comments import SUFFIXES, Comment, LintedText, split_suffix
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.spelling import has_filecheck_syntax, is_code, is_sentence, one_edit_apart, typo_for
from litcheck_harness.reports.diagnostic import Diagnostic, FixIt

_SWITCHED_OFF = re.compile(r"(?i)(?:^|[-_])(?:FIXME|TODO|XXX|DISABLED|COM)(?:[-_]|$)")
_DETACHED_SUFFIX = re.compile(rf"[ \t.-]+({'|'.join(SUFFIXES)}|COUNT-\d+):", re.IGNORECASE)
_DIRECTIVE_WITH_SUFFIX = re.compile(r"[A-Z][A-Z0-9]*[-_][\w-]+")
_MODIFIER = re.compile(r"(?:\{[A-Za-z, ]*\}+|[(\[{]+(?i:LITERAL)[)\]}]+)(-[A-Z]+)?(?=:)")
_INSTEAD_OF_COLON = re.compile(r"\{LITERAL\}(?=\s)|[.,=](?=\s)|(?=[%@]|\[\[|\{\{)")
_SURE_CODE = re.compile(r"[%@$=]|\[\[|\{\{|\w_\w|^\s*[:;]")
_MENTION = re.compile(r"(?:is|are|was|would|should|does|doesn't|can|can't|cannot|will|lines?|directives?|here)\b")


def is_switched_off(word: str, prefixes: Collection[str]) -> bool:
    """FIXME-CHECK, CHECK-DISABLED and XCHECK are meant to be skipped."""
    if _SWITCHED_OFF.search(word):
        return True
    prefix = split_suffix(word)[0]
    for crossing_out in ("^[Xx]+[-_]?", "[-_]?[Xx]{1,3}$"):
        rest = re.sub(crossing_out, "", prefix)
        if rest != prefix and rest in prefixes:
            return True
    return False


def directive_typo(comment: Comment, source: LintedText) -> Diagnostic | None:
    word = comment.word
    if comment.is_documentation and not _looks_like_a_check(comment):
        return None
    # `CHECK NEXT:` and `CHECK- NEXT:`
    prefix = word.rstrip("-")
    if prefix in source.prefixes and (detached := _DETACHED_SUFFIX.match(comment.rest)):
        return _misspelt(comment, word + detached[0][:-1], [f"{prefix}-{detached[1].upper()}"])
    # `CHECK-NEXT- ret`
    if word.endswith("-") and not comment.has_colon:
        directive = word[:-1]
        if split_suffix(directive)[1] and source.is_directive(directive):
            return _missing_colon(replace(comment, word=directive), bare=False, written=word)
    if source.is_directive(word):
        return _typo_after_the_word(comment, source)
    if comment.has_colon and not is_switched_off(word, source.prefixes):
        return _typo_in_the_word(comment, source)
    return None


def _looks_like_a_check(comment: Comment) -> bool:
    """Documentation names prefixes and quotes code in its sentences, so more than that is asked of it."""
    if is_sentence(comment.argument):
        return False
    if _DIRECTIVE_WITH_SUFFIX.fullmatch(comment.word):
        return comment.has_colon or is_code(comment.argument)
    return comment.word == "CHECK" and has_filecheck_syntax(comment.argument)


def _typo_after_the_word(comment: Comment, source: LintedText) -> Diagnostic | None:
    """`CHECK(LITERAL):`, or no colon."""
    word = comment.word
    if modifier := _MODIFIER.match(comment.rest):
        return _misspelt(comment, word + modifier[0], [word + (modifier[1] or "") + "{LITERAL}"])
    is_bare = not split_suffix(word)[1]
    may_be_prose = is_bare and word != "CHECK" and not _SURE_CODE.search(comment.rest)
    if may_be_prose and source.continues_prose(comment.line):
        return None
    return _missing_colon(comment, is_bare, word)


def _typo_in_the_word(comment: Comment, source: LintedText) -> Diagnostic | None:
    """`CHECK-next:`, `CHECK-NXET:` or `CHEKC:`."""
    word = comment.word
    if choices := _in_right_case(word, source):
        meant = choices[0]
        # `Check: the loop is gone` is how a sentence may start.
        if meant in source.prefixes and (word.istitle() or word.islower()) and not is_code(comment.argument):
            return None
        message = f"FileCheck skips this line: '{word}:' should be '{meant}:'"
        return Rule.WRONG_CASE.at(comment.line, message, _fix(comment, word, choices))
    if choices := _with_right_suffix(word, source):
        typo = _misspelt(comment, word, choices)
        return typo._replace(fix=None) if _may_be_a_prefix(word, choices[0]) else typo
    if nearest := _with_right_prefix(comment, source):
        # It may as well belong to a RUN line that is lost, so it is not fixed.
        return _misspelt(comment, word, [nearest])._replace(fix=None)
    return None


def _may_be_a_prefix(word: str, directive: str) -> bool:
    """CHECK-HOT and CHECK-SEXT end in words of their own, and may be those of a lost RUN line."""
    written, meant = _last_part(word), _last_part(directive)
    return written[:1] != meant[:1] and meant[1:] in (written[1:], written[2:])


def _last_part(word: str) -> str:
    return re.split("[-_]", word.upper())[-1]


def _misspelt(comment: Comment, written: str, choices: Sequence[str]) -> Diagnostic:
    meant = " or ".join(f"'{choice}:'" for choice in choices)
    message = f"FileCheck skips this line: '{written}:' is no directive; did you mean {meant}?"
    return Rule.MISSPELT_DIRECTIVE.at(comment.line, message, _fix(comment, written, choices))


def _fix(comment: Comment, written: str, choices: Sequence[str]) -> FixIt | None:
    if len(choices) > 1:
        return None
    rest = (comment.word + comment.rest).removeprefix(written)
    colon = rest[: rest.find(":") + 1]
    return FixIt(written + colon, choices[0] + colon)


def _missing_colon(comment: Comment, bare: bool, written: str) -> Diagnostic | None:
    text = comment.argument
    if comment.has_misplaced_colon:
        meant = not (bare and is_sentence(text))
    elif mark := _INSTEAD_OF_COLON.match(comment.rest):
        meant = (not bare or comment.word == "CHECK") and is_code(comment.rest[mark.end() :])
    elif comment.rest[:1] not in ("", " ", "\t"):
        meant = False
    elif not bare:
        meant = not _MENTION.match(text) and (not is_sentence(text) or is_code(text.partition(" ")[0]))
    else:
        # A prefix is often the name of a processor or a mode, and so the first word of a heading.
        meant = is_code(text) or (comment.word == "CHECK" and len(text.split()) == 1 and text.islower())
    if not meant:
        return None
    message = f"FileCheck skips this line: a colon must follow '{comment.word}' directly"
    return Rule.MISSING_COLON.at(comment.line, message, comment.with_colon(written))


def _in_right_case(word: str, source: LintedText) -> list[str]:
    prefix, suffix = split_suffix(word.upper())
    return [known + suffix for known in sorted(source.prefixes) if known.upper() == prefix]


def _with_right_suffix(word: str, source: LintedText) -> list[str]:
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
        near = [suffix for suffix in SUFFIXES if one_edit_apart(first, suffix) or sorted(first) == sorted(suffix)]
        if near and not others and tail[0] in "-_":
            return [f"{prefix}-{suffix}" for suffix in near]
    return []


def _with_right_prefix(comment: Comment, source: LintedText) -> str | None:
    prefix, suffix = split_suffix(comment.word)
    if not suffix and (not prefix.isupper() or is_sentence(comment.argument)):
        return None
    meant = typo_for(prefix, source.prefixes)
    # A whole block under CHECKA is that of a lost RUN line, however near CHECKB is.
    return meant + suffix if meant and source.uses[prefix] <= 3 else None
