"""The checks of machine IR that newer revisions of update_llc_test_checks.py write below those of assembly."""

import re
from dataclasses import replace
from itertools import pairwise

from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.shell.checkers import option_values
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.style import NEWER_SCRIPTS
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.mir.generator import MirGenerator

_STOPS = re.compile(r"--?stop-(?:before|after)=\w")


class MachineChecks:
    def __init__(self, parent: CheckGenerator) -> None:
        task, options = parent.task, parent.options
        stopped = [run for run in task.runs if _stops_early(run)]
        # In the first column they would end the IR that a .mir file embeds.
        has_room = not options.include_generated_funcs and not task.source.path.endswith(".mir")
        self.runs = stopped if stopped and has_room and _are_due(task, stopped) else []
        unfiltered = replace(task.source, options=replace(options, filters=()))
        self.generator = MirGenerator(replace(task, source=unfiltered, runs=self.runs))
        self.generator.literals = parent.literals

    @property
    def prefixes(self) -> frozenset[str]:
        return self.generator.task.prefixes


def _stops_early(run: Run) -> bool:
    return any(map(_STOPS.match, run.tool)) and not any(option_values(run.tool, "debug-only"))


def _are_due(task: Task, runs: list[Run]) -> bool:
    """Not where the test has checks for those runs by hand, or from update_mir_test_checks.py, which indents them."""
    reader = CheckReader({prefix for run in runs for prefix in run.prefixes}, task.source.leader)
    checks = [(line, check) for line in task.source.lines if (check := reader.read(line)) and check.text != "{{.*}}"]
    if not checks or task.source.is_new:
        return task.source.options.version >= NEWER_SCRIPTS
    return any(
        line.startswith(";") and label.text.startswith("name: ") and following.text.startswith("bb.")
        for (line, label), (_, following) in pairwise(checks)
    )
