"""Audits one test. Its tools run once as written, and once more without their passes; mutations need no tool."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from litcheck_harness.audit.empty_nots import nots_over_empty_ranges
from litcheck_harness.audit.misplaced import misplaced_checks
from litcheck_harness.audit.mutations import Mutation, code_lines, draw_mutations
from litcheck_harness.audit.outputs import CheckedOutput, checked_outputs
from litcheck_harness.audit.results import Audit, AuditRule, LineCoverage, OutputAudit, Survivor
from litcheck_harness.audit.sections import SectionedOutline
from litcheck_harness.audit.self_matches import echo_matches, file_name_matches, nots_over_the_path
from litcheck_harness.audit.unchecked import unchecked_functions
from litcheck_harness.audit.variables import variables_of_other_functions
from litcheck_harness.audit.without_passes import without_passes
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import find_note, starts_generated
from litcheck_harness.reports.diagnostic import LEVELS, Diagnostic, with_source_lines
from litcheck_harness.suite.script import NotRunnable, Script, encoding_hint, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox


@dataclass(frozen=True)
class AuditOptions:
    mutations: int
    """For each output."""
    seed: str
    generated_only: bool
    with_listing: bool
    with_notes: bool
    """Whether to report also what the author of a test may have meant."""
    languages: Sequence[Language] = ()


def audit_test(test: SuiteTest, toolbox: Toolbox, options: AuditOptions) -> Audit:
    """To be called in a worker."""
    if options.generated_only and not starts_generated(test.path):
        return Audit(skipped="its checks are written by hand", is_deselected=True)
    if test.is_left_to_lit:
        return Audit(skipped="its format is one that only lit can run")
    script = read_script(test)
    if isinstance(script, NotRunnable):
        return Audit(skipped=script.reason.removeprefix(f"{test.path}: "), is_broken=script.code == "UNRESOLVED")
    if test.lit.isExpectedToFail():
        return Audit(skipped="it is expected to fail")
    text = _read(test.path)
    source = SectionedOutline(text, options.languages)
    outputs = _outputs(test, script, toolbox, source, options)
    if isinstance(outputs, str):
        return _audit_of_failing_test(test, script, toolbox, outputs)
    if not outputs:
        return Audit(skipped="no FileCheck reads its output")
    findings = list(unchecked_functions(outputs, source, text))
    for output in outputs:
        findings += _weak_checks(output, script, source, options)
    if options.with_notes:
        findings += _passes_not_needed(test, script, toolbox, source, options)
    else:
        findings = [finding for finding in findings if finding.level != "note"]
    findings.sort(key=lambda finding: (LEVELS.index(finding.level), finding.line))
    return Audit(
        generated=find_note(text.split("\n", 2)) is not None,
        findings=tuple(with_source_lines(findings, test.path, text)),
        outputs=tuple(_mutate(output, options) for output in outputs),
    )


def _read(path: str) -> str:
    return Path(path).read_text(encoding="utf-8-sig", errors="surrogateescape")


def _outputs(
    test: SuiteTest, script: Script, toolbox: Toolbox, source: SectionedOutline, options: AuditOptions
) -> list[CheckedOutput] | str:
    transcript = execute(test, script, toolbox, Mode(capture=True))
    if failure := transcript.first_failure:
        reason = f"it fails at line {failure.line.line}"
        return f"{reason}: {failure.error}" if failure.error else reason
    return checked_outputs(transcript, options.languages, source.names)


def _audit_of_failing_test(test: SuiteTest, script: Script, toolbox: Toolbox, reason: str) -> Audit:
    if _calls_python_filecheck(script) and not execute(test, script, toolbox, Mode()).first_failure:
        return Audit(skipped="it passes with the filecheck of PyPI, but not with LLVM's rules, which audit follows")
    if hint := encoding_hint(test.path):
        reason += f"; {hint}"
    return Audit(skipped=reason, is_broken=True)


def _calls_python_filecheck(script: Script) -> bool:
    for line in script.lines:
        for command in line.commands:
            if "filecheck" in map(host.program_name, command.words):
                return True
    return False


def _weak_checks(
    output: CheckedOutput, script: Script, source: SectionedOutline, options: AuditOptions
) -> Iterator[Diagnostic]:
    for checker, matches in output.checks:
        is_the_test = os.path.samefile(checker.path, script.source)
        check_file = source if is_the_test else SectionedOutline(_read(checker.path), options.languages)
        findings = [
            *misplaced_checks(output, matches, check_file),
            *nots_over_empty_ranges(output, matches),
            *echo_matches(output, matches),
            *file_name_matches(output, matches, script),
            *nots_over_the_path(output, matches, script),
            *variables_of_other_functions(output, matches),
        ]
        for finding in findings:
            if not finding.line:  # `--implicit-check-not` has no line of its own.
                yield finding._replace(line=output.run_line)
            elif is_the_test:
                yield finding
            else:
                place = f"{os.path.basename(checker.path)}:{finding.line}"
                yield finding._replace(line=output.run_line, message=f"{place}: {finding.message}")


def _passes_not_needed(
    test: SuiteTest, script: Script, toolbox: Toolbox, source: SectionedOutline, options: AuditOptions
) -> list[Diagnostic]:
    bare = without_passes(script)
    if bare is None or isinstance(_outputs(test, bare, toolbox, source, options), str):
        return []
    line = next(new.line for new, old in zip(bare.lines, script.lines, strict=True) if new != old)
    message = "the test also passes with its passes taken out"
    return [Diagnostic(test.path, line, message, rule=AuditRule.PASSES_NOT_NEEDED, level="note")]


def _mutate(output: CheckedOutput, options: AuditOptions) -> OutputAudit:
    code = code_lines(output.lines, output.functions)
    # Not seeded by the test's path or its whole output, which names it: a checkout elsewhere must draw the same.
    rng = random.Random(f"{options.seed} {output.run_line} {len(code)}")
    mutations = list(draw_mutations(output.lines, code, output.functions, options.mutations, rng))
    survivors = tuple(_survivor(mutation, output) for mutation in mutations if _survives(mutation, output))
    listing = tuple((_coverage(at, output, code), text) for at, text in enumerate(output.lines) if options.with_listing)
    matched = len(output.matched & code.keys())
    return OutputAudit(output.run_line, output.targets, len(code), matched, len(mutations), survivors, listing)


def _survives(mutation: Mutation, output: CheckedOutput) -> bool:
    lines = output.content.split(b"\n")
    damaged = [] if mutation.after is None else [mutation.after.encode(errors="surrogateescape")]
    lines[mutation.line : mutation.line + 1] = damaged
    content = b"\n".join(lines)
    return all(checker.accepts(content) for checker, _ in output.checks)


def _survivor(mutation: Mutation, output: CheckedOutput) -> Survivor:
    function = output.functions.at(mutation.line)
    return Survivor(mutation, function.name if function else None)


def _coverage(line: int, output: CheckedOutput, code: dict[int, str]) -> LineCoverage:
    if line in output.matched:
        return LineCoverage.MATCHED
    if line not in code:
        return LineCoverage.OTHER
    return LineCoverage.FORBIDDING if line in output.searched else LineCoverage.UNGUARDED
