"""Which prefixes the trailer of a test lists, since FileCheck rejects a prefix with no check."""

from collections.abc import Sequence

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.prefixes import demanded_prefixes, prefixes_with_checks


def prefixes_to_list(generator: CheckGenerator, lines: Sequence[str]) -> set[str]:
    """Below these lines, which hold the generator's checks."""
    task, source = generator.task, generator.task.source
    if not (task.kind.has_trailer and source.final_options.list_unused_prefixes):
        return demanded_prefixes([*task.runs, *task.others], lines, source.leader)
    if generator.quirks.lists_unlabelled_prefixes:
        unused = _as_upstream(generator, lines)
    else:
        unused = {prefix for prefix in task.prefixes if not generator.written.get(prefix)}
        unused -= prefixes_with_checks(unused, lines, source.leader)
    # A module's list is for the commands that read that module alone.
    unused &= {prefix for run in task.runs for prefix in run.prefixes}
    return unused | demanded_prefixes(task.others, lines, source.leader)


def _as_upstream(generator: CheckGenerator, lines: Sequence[str]) -> set[str]:
    """LLVM's scripts list every prefix that they wrote no label for. A test that has that list keeps to it."""
    source = generator.task.source
    unlabelled = generator.unlabelled_prefixes()
    if source.options.function:
        return unlabelled - prefixes_with_checks(unlabelled, lines, source.leader)
    listed = set(unlabelled)
    for prefix in unlabelled - source.listed_as_unused:
        if generator.written.get(prefix) and (source.is_new or _checked_only_sections(generator, prefix)):
            listed.remove(prefix)
    return listed


def _checked_only_sections(generator: CheckGenerator, prefix: str) -> bool:
    checked = generator.coverage_before.get(prefix)
    return checked is not None and set(checked) <= set(generator.section_names)
