"""--add-target: RUN lines for a target of `litcheck.yaml`, modelled on those of another."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace

from litcheck_harness.problem import Problem
from litcheck_harness.suite.script import RunLine
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.recordings.state import State, observe
from litcheck_update.revisions.revision import Job, Revision
from litcheck_update.testfile.run_lines import as_prefix, free_prefix, with_prefixes


def unknown_target(name: str, targets: Mapping[str, Sequence[str]]) -> str | None:
    if name in targets:
        return None
    return f"unknown target {name}; `targets:` in litcheck.yaml has {', '.join(targets) or 'none'}"


def add_target(job: Job, revision: Revision, name: str) -> Revision | Problem:
    state = revision.state
    path, targets = job.bench.saved.path, job.bench.test.suite.settings.targets
    if complaint := unknown_target(name, targets):
        return Problem(complaint, path)
    lines_of: dict[str, list[RunLine]] = {}
    for line, assigned in zip(state.seen.script.lines, assign_targets(state.seen.script, targets), strict=True):
        for target in assigned.names:
            if target in targets and len(assigned.names) == 1:
                lines_of.setdefault(target, []).append(line)
    if name in lines_of:
        return revision
    if not lines_of:
        return revision.saying(warnings=[f"no RUN line is for a target of litcheck.yaml, so none was added for {name}"])
    model = max(lines_of, key=lambda target: lines_of[target][-1].line)
    prefixes = _prefixes_for(name, model, lines_of, state)
    added = []
    for line in lines_of[model]:
        text = _with_flags("\n".join(state.lines[line.line - 1 : line.last_line]), targets[model], targets[name])
        text = re.sub(r"%t\S*", lambda file: re.sub(model, name.lower(), file[0], flags=re.IGNORECASE), text)
        for checked in state.seen.checked:
            if checked.run.line == line.line:
                old = checked.run.prefixes
                text = with_prefixes(text, checked.ordinal, old, prefixes[old])
        added += text.split("\n")
    after = lines_of[model][-1].last_line
    edited = observe(job.bench, [*state.lines[:after], *added, *state.lines[after:]])
    if not isinstance(edited, Problem):
        if not any(name in assigned.names for assigned in assign_targets(edited.seen.script, targets)):
            return Problem(
                f"the flags of {model} are not spelt out here, so {name} cannot be modelled on it", path, after
            )
        return replace(revision, state=edited).saying([f"added {name}, modelled on {model}"])
    return edited


def _prefixes_for(
    name: str, model: str, lines_of: Mapping[str, Sequence[RunLine]], state: State
) -> dict[tuple[str, ...], list[str]]:
    """For each list of the model: what all targets share stays, and what is the model's alone is named anew."""
    used = {target: {prefix for line in lines for prefix in line.prefixes} for target, lines in lines_of.items()}
    others = set().union(*(prefixes for target, prefixes in used.items() if target != model))
    common = set.intersection(*used.values()) if len(used) > 1 else used[model] & {"CHECK"}
    taken = state.seen.prefixes
    text = "\n".join(state.lines)
    renamed: dict[str, str] = {}

    def own(prefix: str) -> str:
        if prefix not in renamed:
            wishes = [prefix.replace(model, as_prefix(name)), as_prefix(name), f"{as_prefix(name)}-{prefix}"]
            renamed[prefix] = free_prefix(wishes, text, {*taken, *renamed.values()})
        return renamed[prefix]

    lists = {}
    for line in lines_of[model]:
        for old in (checked.run.prefixes for checked in state.seen.checked if checked.run.line == line.line):
            private = [prefix for prefix in old if prefix not in others | common] or [old[-1]]
            lists[old] = [*(prefix for prefix in old if prefix in common), *map(own, private)]
    return lists


def _with_flags(text: str, old: Sequence[str], new: Sequence[str]) -> str:
    """In each command that has the old flags, the new ones take the place of the first."""
    spellings = (re.escape(flag).replace("=", "(?:=| +)", 1).removeprefix(r"\-").removeprefix(r"\-") for flag in old)
    old_flag = re.compile(rf" +-{{0,2}}(?:{'|'.join(spellings)})(?!\S)")
    commands = re.split(r"(\||&&)", text)
    for position, command in enumerate(commands):
        if first := old_flag.search(command):
            commands[position] = (
                f"{command[: first.start()]} {shlex.join(new)}{old_flag.sub('', command[first.end() :])}"
            )
    return "".join(commands)
