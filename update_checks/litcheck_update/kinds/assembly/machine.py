"""The checks of machine IR that newer revisions of update_llc_test_checks.py write below those of assembly."""

import re
from dataclasses import replace
from itertools import pairwise

from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.shell.checkers import option_values
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.assembly.triples import compiler_of
from litcheck_update.kinds.mir.generator import MirGenerator
from litcheck_update.testfile.options import NEWER_SCRIPTS

_STOPS = re.compile(r"--?stop-(?:before|after)=\w")


def machine_generator(parent: CheckGenerator) -> MirGenerator:
    """Its task has the runs that get such checks, if there are any."""
    task, options = parent.task, parent.options
    runs = [run for run in task.runs if _stops_early(run)]
    # In the first column they would end the IR that a .mir file embeds.
    has_room = not options.include_generated_funcs and not task.source.path.endswith(".mir")
    if not (runs and has_room and _are_due(task, runs)):
        runs = []
    unfiltered = replace(task.source, options=replace(options, filters=()))
    generator = MirGenerator(replace(task, source=unfiltered, runs=runs), Preset.SAFE)
    generator.literals = parent.literals
    return generator


def _stops_early(run: Run) -> bool:
    compiler = compiler_of(run)
    return any(map(_STOPS.match, compiler)) and not any(option_values(compiler, "debug-only"))


def _are_due(task: Task, runs: list[Run]) -> bool:
    """Not where the test has checks for those runs by hand, or from update_mir_test_checks.py, which indents them."""
    reader = CheckReader({prefix for run in runs for prefix in run.prefixes}, task.source.leader)
    checks = []
    for line in task.source.lines:
        check = reader.read(line)
        if check and check.text != "{{.*}}":
            checks.append((line, check))
    if not checks or task.source.is_new:
        return task.source.options.version >= NEWER_SCRIPTS
    for (line, label), (_, following) in pairwise(checks):
        if line.startswith(";") and label.text.startswith("name: ") and following.text.startswith("bb."):
            return True
    return False
