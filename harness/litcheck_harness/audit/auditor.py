"""Audits one test. Its tools run once as written, and once more without their passes; mutations need no tool."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from litcheck_harness.audit.misplaced import misplaced_checks
from litcheck_harness.audit.mutations import Mutation, code_lines, draw_mutations
from litcheck_harness.audit.outputs import CheckedOutput, checked_outputs
from litcheck_harness.audit.pinned_nots import pinned_nots
from litcheck_harness.audit.results import LEVELS, Audit, Finding, Guard, OutputAudit, Survivor, Weakness
from litcheck_harness.audit.unchecked import unchecked_functions
from litcheck_harness.audit.without_passes import without_passes
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import find_note, starts_generated
from litcheck_harness.suite.script import NotRunnable, Script, encoding_hint, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Plan:
    mutations: int
    """For each output."""
    seed: str
    generated_only: bool
    with_listing: bool
    with_notes: bool
    """Whether to report also what the author of a test may have meant."""
    languages: Sequence[Language]


def audit_test(test: SuiteTest, toolbox: Toolbox, plan: Plan) -> Audit:
    """To be called in a worker."""
    if plan.generated_only and not starts_generated(test.path):
        return Audit(skipped="its checks are written by hand", is_passed_over=True)
    if test.is_left_to_lit:
        return Audit(skipped="its format is one that only lit can run")
    script = read_script(test)
    if isinstance(script, NotRunnable):
        return Audit(skipped=script.reason.removeprefix(f"{test.path}: "), is_broken=script.code == "UNRESOLVED")
    if test.lit.isExpectedToFail():
        return Audit(skipped="it is expected to fail")
    text = _read(test.path)
    source = Outline(text, plan.languages)
    outputs = _outputs(test, script, toolbox, source, plan)
    if isinstance(outputs, str) and _passes_with_another_filecheck(test, script, toolbox):
        return Audit(skipped="it passes with the filecheck of PyPI, but not with LLVM's rules, which audit follows")
    if isinstance(outputs, str):
        return Audit(skipped="; ".join(filter(None, [outputs, encoding_hint(test.path)])), is_broken=True)
    if not outputs:
        return Audit(skipped="no FileCheck reads its output")
    findings = [*unchecked_functions(outputs, source, text)]
    for output in outputs:
        findings += _misplaced(output, test, source, plan)
    audits = tuple(_mutate(output, plan) for output in outputs)
    bare = without_passes(script) if plan.with_notes else None
    if bare and not isinstance(_outputs(test, bare, toolbox, source, plan), str):
        line = next(new.line for new, old in zip(bare.lines, script.lines, strict=True) if new != old)
        findings.append(Finding(Weakness.PASSES_NOT_NEEDED, line, "the test also passes with its passes taken out"))
    lines = text.split("\n")
    findings.sort(key=lambda finding: (LEVELS.index(finding.level), finding.line))
    wanted = (finding for finding in findings if finding.is_sure or plan.with_notes)
    quoted = (replace(finding, subject=" ".join(lines[finding.line - 1].split())) for finding in wanted)
    return Audit(find_note(lines) is not None, tuple(quoted), audits)


def _read(path: str) -> str:
    return Path(path).read_text(encoding="utf-8-sig", errors="surrogateescape")


def _outputs(
    test: SuiteTest, script: Script, toolbox: Toolbox, source: Outline, plan: Plan
) -> list[CheckedOutput] | str:
    transcript = execute(test, script, toolbox, Mode(capture=True))
    if failure := transcript.first_failure:
        return ": ".join(filter(None, [f"it fails at line {failure.line.line}", failure.error]))
    return checked_outputs(transcript, plan.languages, source.names)


def _passes_with_another_filecheck(test: SuiteTest, script: Script, toolbox: Toolbox) -> bool:
    words = (word for line in script.lines for command in line.commands for word in command.words)
    return "filecheck" in map(os.path.basename, words) and not execute(test, script, toolbox, Mode()).first_failure


def _misplaced(output: CheckedOutput, test: SuiteTest, source: Outline, plan: Plan) -> Iterator[Finding]:
    for checker, hits in output.checks:
        if os.path.samefile(checker.path, test.path):
            yield from misplaced_checks(output, hits, source)
            yield from pinned_nots(output, hits)
            continue
        functions = Outline(_read(checker.path), plan.languages)
        for finding in (*misplaced_checks(output, hits, functions), *pinned_nots(output, hits)):
            place = f"{os.path.basename(checker.path)}:{finding.line}"
            yield replace(finding, line=output.run_line, message=f"{place}: {finding.message}")


def _mutate(output: CheckedOutput, plan: Plan) -> OutputAudit:
    code = code_lines(output.lines, output.functions)
    # Not seeded by the test's path or its whole output, which names it: a checkout elsewhere must draw the same.
    chance = random.Random(f"{plan.seed} {output.run_line} {len(code)}")
    mutations = list(draw_mutations(output.lines, code, output.functions, plan.mutations, chance))
    survivors = tuple(_survivor(mutation, output) for mutation in mutations if _survives(mutation, output))
    listing = tuple((_guard(at, output, code), text) for at, text in enumerate(output.lines) if plan.with_listing)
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


def _guard(line: int, output: CheckedOutput, code: dict[int, str]) -> Guard:
    if line in output.matched:
        return Guard.MATCHED
    if line not in code:
        return Guard.OTHER
    return Guard.FORBIDDING if line in output.searched else Guard.UNGUARDED
