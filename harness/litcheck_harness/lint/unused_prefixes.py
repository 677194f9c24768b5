"""Well-formed directives under a prefix that no RUN line gives to FileCheck."""

import re
from collections.abc import Iterable, Iterator, Sequence

from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.near_misses import is_switched_off
from litcheck_harness.lint.source import Remark, Source, split_suffix
from litcheck_harness.lint.spelling import has_filecheck_syntax, is_code, is_command, is_sentence, slip_for
from litcheck_harness.shell.checkers import prefixes_named_in

_HEADINGS = re.compile(
    r"NOTES?|NB|BUG|HACK|WARNING|IMPORTANT|UTC_ARGS|SPDX-.*|PR\d*|URL|SEE|REF|TESTS?\d*|CASE\d*|EXAMPLE|TBD|BEFORE|AFTER"
    r"|RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|ALLOW_RETRIES"
)
_CHECKER_CALL = re.compile(r"\| *FileCheck\b|-check-prefix")


def unused_prefixes(remarks: Iterable[Remark], source: Source) -> Iterator[Finding]:
    """One finding for each prefix, at its first line."""
    groups: dict[str, list[Remark]] = {}
    disabled: dict[str, int] = {}
    for remark in remarks:
        if _CHECKER_CALL.search(remark.rest):
            for prefix in prefixes_named_in(remark.rest) or ["CHECK"]:
                disabled.setdefault(prefix, remark.line)
        elif remark.has_colon and not is_switched_off(remark.word, source.prefixes) and not is_command(remark.argument):
            groups.setdefault(split_suffix(remark.word)[0], []).append(remark)
    for prefix, group in groups.items():
        if prefix in source.prefixes or not (prefix in disabled or _are_checks(prefix, group, source)):
            continue
        lines = "this line is" if len(group) == 1 else f"its {len(group)} lines are"
        if prefix in disabled:
            message = f"only the disabled RUN line at line {disabled[prefix]} uses the prefix '{prefix}'"
            yield Finding(group[0].line, Rule.DISABLED_RUN_LINE, f"{message}, so {lines} never checked")
        else:
            message = f"no RUN line uses the prefix '{prefix}', so {lines} never checked"
            yield Finding(group[0].line, Rule.UNUSED_PREFIX, message + _hint(prefix, source))


def _are_checks(prefix: str, group: Sequence[Remark], source: Source) -> bool:
    """As opposed to notes that start with a word and a colon."""
    if prefix in source.suffixed_prefixes or prefix == "CHECK":
        return True
    if not prefix.isupper() or _HEADINGS.fullmatch(prefix):
        return False
    if any(has_filecheck_syntax(remark.argument) for remark in group):
        return True
    if all(is_sentence(remark.argument) for remark in group):
        return False
    if prefix.startswith(("CHECK-", "CHECK_")):
        return True
    if len(prefix) < 2 or not all(remark.is_comment for remark in group):
        return False
    is_kin = any(prefix.rstrip("0123456789") == known.rstrip("0123456789") for known in source.prefixes)
    return is_kin or any(is_code(remark.argument) and source.has_check_near(remark.line) for remark in group)


def _hint(prefix: str, source: Source) -> str:
    if not source.prefixes:
        return "; no RUN line calls FileCheck"
    meant = slip_for(prefix, source.prefixes)
    return f"; did you mean '{meant}'?" if meant else ""
