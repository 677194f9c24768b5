"""The review for a pull request's comment or a job's summary. Users' text is always code, so that it stays text."""

import html
import re
from collections.abc import Iterator, Sequence

from litcheck_harness.printable import one_line
from litcheck_harness.reports.layout import counted, cut
from litcheck_update.review.diffs import signed, size_of
from litcheck_update.review.overview import (
    commands_for,
    growth_figures,
    headline,
    real_groups,
    regression_notes,
    remainder,
    share,
    short_name,
    skipped_note,
    worst_first,
)
from litcheck_update.review.passes_text import groups_in
from litcheck_update.review.results import NO_PASS, Change, Group, Review, Tally

MAX_CHARACTERS = 60_000
"""GitHub refuses a comment of more than 65,536."""
_GROUPS, _GROUPS_OF_A_PASS, _EXTREMES, _MESSAGES = 30, 3, 5, 10
_EXAMPLES, _LINES_OF_EXAMPLE, _COLUMNS = 2, 30, 200


def as_markdown(review: Review) -> str:
    real = real_groups(review)
    groups = [*real[:_GROUPS], *(group for group in review.groups if group.is_noise)]
    blocks = [f"### {headline(review, _code)}"]
    blocks += _items([f"**Regression:** {_code(note)}" for note in regression_notes(review)], "more regression")
    blocks += _items(
        [f"**Warning:** {_code(f'{each.path}: {each.message}')}" for each in review.warnings], "more warning"
    )
    blocks += _table(["instructions", "test", "function", "size", "group"], list(_extremes(review)))
    blocks += _table(["pass", "tests", "functions", "instructions", "cause"], list(_pass_rows(review)))
    functions = Tally.of(review.changes).functions
    rows = [_group_row(group, functions) for group in groups]
    blocks += _table(["group", "tests", "functions", "instructions", "covered", "cause"], rows)
    if folded := real[_GROUPS:]:
        blocks.append(f"{remainder(folded)}.")
    grown = [f"{each.test} {each.title}: {growth_figures(each)}" for each in worst_first(review.unnoticed)]
    blocks += _items([f"**No check noticed:** {_code(text)}" for text in grown], "more function")
    messages = [
        f"**Error** in {counted(len(errors), 'test')}, such as {_code(errors[0].path or '')}: {_code(message)}"
        for message, errors in review.errors_by_message()
    ]
    blocks += _items(messages, "other message")
    blocks += [_code(skipped_note(review))] if review.skipped else []
    text = "\n\n".join(blocks)
    for group in groups:
        if len(text) + len(examples := _examples(review, group)) > MAX_CHARACTERS:
            return f"{text}\n\nThere is no room for the diffs of the other groups.\n"
        text += f"\n\n{examples}"
    return f"{text}\n"


def _extremes(review: Review) -> Iterator[list[str]]:
    for change in (*review.extremes(1, _EXTREMES), *review.extremes(-1, _EXTREMES)):
        yield [
            signed(change.growth),
            _code(change.test),
            _code(change.title),
            size_of(change),
            _code(review.groups_of(change)[-1].id),
        ]


def _pass_rows(review: Review) -> Iterator[list[str]]:
    for of_pass in review.passes[:_GROUPS]:
        tests, functions, growth = of_pass.tally
        yield [_code(of_pass.id), f"{tests:,}", f"{functions:,}", signed(growth), ""]
        for group, count in groups_in(review, of_pass)[:_GROUPS_OF_A_PASS]:
            yield ["", "", f"{count:,}", "", _code(f"{group.id} {short_name(group, _COLUMNS // 2)}")]


def _group_row(group: Group, all_functions: int) -> list[str]:
    tests, functions, growth = group.tally
    cause = f"noise: {group.summary}" if group.is_noise else short_name(group, _COLUMNS)
    return [_code(group.id), f"{tests:,}", f"{functions:,}", signed(growth), share(group, all_functions), _code(cause)]


def _examples(review: Review, group: Group) -> str:
    """An HTML block, in which Markdown means nothing, and then fenced ones."""
    title = html.escape(short_name(group, _COLUMNS))
    diff = [line for change in group.changes[:_EXAMPLES] for line in _example(change)]
    commands = [text for _, text in commands_for(review, group.id)]
    for change in group.changes[:_EXAMPLES]:
        commands += change.after_pass.commands if change.after_pass else ()
    summary = f"<details><summary><code>{group.id}</code> <code>{title}</code></summary>"
    return "\n\n".join([summary, _fenced("diff", diff), _fenced("sh", commands), "</details>"])


def _example(change: Change) -> list[str]:
    lines = [f"@@ {change.test}:{change.line} {change.title} {', '.join(change.targets)}"]
    lines += _start_of(change.diff)
    if after := change.after_pass:
        lines.append(f"@@ pass: {change.pass_name or NO_PASS}  {after.remark}")
        lines += _start_of(after.diff)
    return [cut(line, _COLUMNS).rstrip() for line in lines]


def _start_of(diff: Sequence[str]) -> list[str]:
    lines = [f"@@ {line[1:]}" if line.startswith("@") else line for line in diff[:_LINES_OF_EXAMPLE]]
    if rest := diff[_LINES_OF_EXAMPLE:]:
        lines.append(f"@@ and {counted(len(rest), 'more line')}")
    return lines


def _items(items: Sequence[str], noun: str) -> list[str]:
    more = [f"and {counted(len(items) - _MESSAGES, noun)}"] if items[_MESSAGES:] else []
    return ["\n".join(f"- {item}" for item in (*items[:_MESSAGES], *more))] if items else []


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in (heads, ["---"] * len(heads), *rows))
    return ["\n".join(f"| {line} |" for line in lines)] if rows else []


def _code(text: str) -> str:
    text = cut(one_line(text), _COLUMNS)
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}" if "`" in text or text.endswith("\\") else f"`{text or ' '}`"


def _fenced(language: str, lines: Sequence[str]) -> str:
    text = "\n".join(map(one_line, lines))
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
