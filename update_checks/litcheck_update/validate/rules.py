"""The five rules that every edit of a test must keep. Each gives the ways in which a proposal breaks it.

They look only at the two texts and at what the tools printed. They know nothing of how the new text was made.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.filecheck import Directive, DirectiveKind
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading import resources
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_harness.reading.note import find_note
from litcheck_harness.suite.conditions import directives_in
from litcheck_update.kinds.kind import Kind
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import without_prefixes
from litcheck_update.testfile.code import ParsedTest, is_filler, wording
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.testfile.saved import encode, lines_of_ir
from litcheck_update.validate.generated_form import generated_lines, lines_of_script
from litcheck_update.validate.proposal import ChecksByLine, Proposal, Violation
from litcheck_update.validate.subsumption import PLACEHOLDER, Subsumption

_EXPECTATIONS = re.compile(r"(?<![\w-])[A-Za-z][\w-]*-(?:error|warning|note|remark)\b[^{]*\{\{(?:(?!\*/).)*\}\}")
_EMPTY_COMMENT = re.compile(r"\s*/\*\s*\*/|\s*//[\s/]*?(?=\s*\\?$)")
_DEBUG_INFO = re.compile(rb"dbg|DBG|!DI[A-Z]|\.(?:loc|cv_\w+|debug_\w+)\b|debug-location")
_LONGEST_QUOTE = 100
_ADVICE = "mend or remove this check, or let --force-update drop it"


def code_is_unchanged(proposal: Proposal) -> Iterator[Violation]:
    """Rule 1. The code is the same, and so is lit's reading of the test, but for prefixes and asked-for targets."""
    permissions = proposal.permissions
    old, new = _read_by_lit(proposal.before.lines), _read_by_lit(proposal.after.lines)
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    for directives, may_be_run_lines in ((gone, permissions.removes_run_lines), (come, permissions.adds_run_lines)):
        for directive in directives:
            if not (may_be_run_lines and directive.startswith("RUN:")):
                yield Violation("the new text would change what lit reads in the test", directive)
    if not gone and not come and old != new:
        yield Violation("the new text would change the order of the RUN lines")
    if permissions.rearranges:
        return
    for was, now in zip_longest(_code(proposal, proposal.before.lines), _code(proposal, proposal.after.lines)):
        if was != now:
            yield Violation("no checks were found that leave the rest of the test as it is, near", was or now)
            return


def run_lines_pass(proposal: Proposal) -> Iterator[Violation]:
    """Rule 2. Every FileCheck command accepts its input. The other commands passed when the new text was run."""
    after, permissions = proposal.after, proposal.permissions
    for old, new in proposal.commands():
        # Hand-written checks for PyPI's filecheck may be beyond ours. `validate` runs that program itself.
        if new.run.has_foreign_checker and permissions.is_mend and permissions.only_functions is None:
            continue
        failures = after.failures(new)
        if failures and permissions.only_functions is not None and not new.call.negated:
            # FileCheck stops at a label that it does not find, and the checks below it must be tried too.
            failures = after.trace(new).failures or failures
        for at, reason in failures:
            if at is None:
                yield Violation(reason, command=new)
            else:
                is_allowed = old is not None and _may_go_on_failing(proposal, at, old, new)
                yield Violation(reason, after.lines[at].strip(), new_line=at, command=new, is_allowed=is_allowed)


def functions_stay_checked(proposal: Proposal) -> Iterator[Violation]:
    """Rule 3. Each function that a RUN line checked, and still prints, is checked. A label alone is no check."""
    for old, new in proposal.commands():
        if not old:
            continue
        kind, output = proposal.kind_for(new), new.run.output
        old_checks, new_checks = proposal.checks(kind)
        had_any, had_body = _checked_functions(old_checks, old)
        has_any, has_body = _checked_functions(new_checks, new)
        if had_any <= has_any and had_body <= has_body:
            continue
        is_filtered = bool(_options(proposal, kind, proposal.after.lines).filters)
        for function in kind.find_functions(output, kind.defined_in(proposal.after.lines)):
            needs_body = not is_filtered and output[function.body_start : function.body_end].strip()
            if function.name in had_any - has_any or (needs_body and function.name in had_body - has_body):
                yield Violation(f"{function.name} would no longer be checked", command=new)


def lost_checks_are_accounted_for(proposal: Proposal) -> Iterator[Violation]:
    """Rule 4. An old check that passed is subsumed. One that failed stays, is a generated line, or is a mend."""
    old_checks = _OldChecks(proposal)
    for old, new in proposal.commands():
        if old:
            yield from old_checks.unaccounted(old, new)
            if not proposal.permissions.force and not proposal.permissions.is_mend:
                yield from _overruled_nots(proposal, old, new)


def second_update_changes_nothing(lines: Sequence[str], updated_again: Sequence[str]) -> Violation | None:
    """Rule 5, for an edit that claims to bring a test up to date. `updated_again` is what an update makes of it."""
    for now, again in zip_longest(lines, updated_again):
        if now != again:
            message = "the checks change with every update; the output may differ from run to run, or quote the test"
            return Violation(message, (again or now or "").strip()[:_LONGEST_QUOTE])
    return None


def _overruled_nots(proposal: Proposal, old: CheckCommand, new: CheckCommand) -> Iterator[Violation]:
    """A `-NOT` does not see what other checks match. So a function's new checks must not start to expect its text."""
    trace, successors = proposal.before.trace(old), _by_label(proposal.after.trace(new).directives)
    for label, block in _by_label(trace.directives).items():
        for forbidding in block:
            is_in_stale_block = forbidding.kind is DirectiveKind.NOT and not trace.is_intact(forbidding.line - 1)
            if not is_in_stale_block or _expecting(forbidding.text, block):
                continue
            if expecting := _expecting(forbidding.text, successors.get(label, [])):
                at = forbidding.line - 1
                message = f"a new check would expect `{as_text(expecting.text)}`; if that is right, remove this check"
                yield Violation(message, proposal.before.lines[at].strip(), at, None, old)


def _by_label(directives: Sequence[Directive]) -> dict[bytes, list[Directive]]:
    """What precedes the first label is of no function, and is left out."""
    blocks: dict[bytes, list[Directive]] = {}
    block: list[Directive] = []
    for directive in directives:
        if directive.kind is DirectiveKind.LABEL:
            block = blocks.setdefault(directive.text, [])
        block.append(directive)
    return blocks


def _expecting(text: bytes, block: Sequence[Directive]) -> Directive | None:
    expected = (directive for directive in block if directive.kind is not DirectiveKind.NOT)
    return next((directive for directive in expected if text in directive.text), None)


def _may_go_on_failing(proposal: Proposal, at: int, old: CheckCommand, new: CheckCommand) -> bool:
    """Whether that new line is a check of a function that the edit is not about, and did not hold before either."""
    edited, kind = proposal.permissions.only_functions, proposal.kind_for(new)
    if edited is None:
        return False
    _, function = proposal.checks(kind)[1].get(at, (None, None))
    if any(kind.is_about(function or WHOLE_OUTPUT, name) for name in edited):
        return False
    trace, check = proposal.before.trace(old), proposal.after.lines[at].strip()
    return any(proposal.before.lines[line].strip() == check for line in trace.lines_read - trace.by_line.keys())


class _OldChecks:
    """Rule 4, for one old check at a time."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal, self._permissions = proposal, proposal.permissions
        self._old_note, self._new_note = find_note(proposal.before.lines), find_note(proposal.after.lines)
        self._generated: dict[str, set[int]] = {}

    def unaccounted(self, old: CheckCommand, new: CheckCommand) -> Iterator[Violation]:
        """Checks that are known to fail come first, since the others may only be missing their variables."""
        before, after = self._proposal.before, self._proposal.after
        trace = before.trace(old)
        full_lines = new.run.flags.match_full_lines
        subsumption = Subsumption(trace, after.trace(new), full_lines=full_lines, is_conversion=not self._old_note)
        reasons = dict(trace.failures)
        doubtful = []
        for directive in trace.directives:
            events = trace.by_line.get(directive.line - 1)
            if directive.text != PLACEHOLDER and not (events and all(map(subsumption.holds_for, events))):
                doubtful.append(directive)
        if not doubtful:
            return
        kind = self._proposal.kind_for(new)
        old_checks, new_checks = self._proposal.checks(kind)
        staying = Counter(_identity(directive, new_checks) for directive in subsumption.new.directives)
        for directive in sorted(doubtful, key=lambda directive: directive.line - 1 not in reasons):
            at = directive.line - 1
            has_passed = at in trace.by_line
            is_certain = has_passed and trace.is_intact(at)
            if self._permissions.is_mend:
                has_fired = directive.kind is DirectiveKind.NOT and "forbids" in reasons.get(at, "")
                is_accounted_for = not is_certain if at in self._untouched else not has_fired
            elif new.call.negated:
                is_accounted_for = _stays(directive, old_checks, staying)
            elif trace.has_failed(at):
                # It may only have failed for its neighbours' sake, but a generated twin is no excuse.
                is_accounted_for = self._keeps_failed_checks and before.lines[at].strip() in self._new_lines
                is_accounted_for = is_accounted_for and _stays(directive, old_checks, staying)
            else:
                is_accounted_for = not is_certain and _stays(directive, old_checks, staying)
            if is_accounted_for:
                continue
            is_generated = at in self._generated_lines(kind)
            if new.is_of_resources:
                is_generated = at in old_checks and resources.is_generated(old_checks[at][0])
            is_scrubbed = has_passed and all(map(subsumption.is_scrubbed, trace.by_line[at]))
            # Only the regexes of our own generators are known to stand for what varies.
            is_replaced = not has_passed or (is_scrubbed and not self._permissions.is_by_script)
            may_go = is_generated and (is_replaced or directive.kind is DirectiveKind.LABEL or self._has_new_flags)
            reason = reasons.get(at, "it fails, or follows a check that fails")
            if new.discarded_debug_info and _DEBUG_INFO.search(directive.text):
                may_go, reason = False, f"the tool says `{new.discarded_debug_info}`, so this check would be lost"
            if may_go and (self._old_note or new.is_of_resources or self._permissions.is_by_script):
                continue
            if has_passed:
                reason = "it asks more than the new checks do, and cannot stand beside them"
            is_allowed = may_go or self._permissions.force
            yield Violation(f"{reason}; {_ADVICE}", before.lines[at].strip(), at, None, old, is_allowed)

    @property
    def _keeps_failed_checks(self) -> bool:
        return bool(self._old_note or self._permissions.only_functions is not None)

    @cached_property
    def _new_lines(self) -> set[str]:
        return {line.strip() for line in self._proposal.after.lines}

    @cached_property
    def _untouched(self) -> set[int]:
        return {at for at, _ in common_lines(self._proposal.before.lines, self._proposal.after.lines)}

    @property
    def _has_new_flags(self) -> bool:
        return self._permissions.new_flags and self._old_note != self._new_note

    def _generated_lines(self, kind: Kind) -> set[int]:
        proposal, note = self._proposal, self._old_note
        if kind.name in self._generated:
            return self._generated[kind.name]
        if self._permissions.is_by_script:
            lines = lines_of_script(proposal, kind)
        elif self._permissions.is_mend or (note and not proposal.kind.wrote(note)):
            lines = set()
        else:
            options = _options(proposal, kind, proposal.before.lines)
            lines = generated_lines(proposal, kind, options, has_note=note is not None)
        self._generated[kind.name] = lines
        return lines


_Identity = tuple[str | None, DirectiveKind, str]


def _identity(directive: Directive, checks: ChecksByLine) -> _Identity:
    _, function = checks.get(directive.line - 1, (None, None))
    return function, directive.kind, wording(as_text(directive.text))


def _stays(directive: Directive, checks: ChecksByLine, staying: Counter[_Identity]) -> bool:
    """Takes the check from those of the new text. A plain one that was not reached may have become a `-NEXT`."""
    function, kind, text = _identity(directive, checks)
    kinds = [kind]
    if kind is DirectiveKind.PLAIN:
        kinds.append(DirectiveKind.NEXT)
    for kind in kinds:
        if staying[function, kind, text] > 0:
            staying[function, kind, text] -= 1
            return True
    return False


def _read_by_lit(lines: Sequence[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test")
        path.write_bytes(encode("\n".join(lines) + "\n"))
        return [f"{keyword} {without_prefixes(text)}" for _, keyword, text in directives_in(str(path))]


def _code(proposal: Proposal, lines: Sequence[str]) -> list[str]:
    """Without checks and RUN lines. White space counts, except in IR, which LLVM's scripts indent anew."""
    test, is_ir = ParsedTest(lines, proposal.prefixes, proposal.leader), lines_of_ir(proposal.path, lines)
    found = []
    for at, code in test.code.items():
        if "RUN:" in code:
            code = code.partition("RUN:")[0]
            if not re.search(r"\w", code):
                continue
        elif proposal.permissions.is_mend:
            check = test.reader.check_on(code)
            code = _EMPTY_COMMENT.sub("", _EXPECTATIONS.sub("", check.leader if check else code)).rstrip()
            if is_filler(code):
                continue
        found.append(code.strip() if is_ir[at] else code.rstrip())
    return found


def _checked_functions(checks: ChecksByLine, command: CheckCommand) -> tuple[set[str | None], set[str | None]]:
    """Those of which the command checks anything, and those of which it checks more than the heading."""
    anything, body = set(), set()
    for check, function in checks.values():
        if check.prefix in command.run.prefixes and check.suffix != "NOT":
            anything.add(function)
            if check.suffix not in ("LABEL", "SAME"):
                body.add(function)
    return anything, body


def _options(proposal: Proposal, kind: Kind, lines: Sequence[str]) -> UpdateOptions:
    try:
        return kind.read(proposal.path, lines, {}).options
    except BadFlags:
        return UpdateOptions()
