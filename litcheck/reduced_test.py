"""Makes a test of a reduced input: a RUN line and, for a change, the checks that the old build passes."""

import os
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from litcheck_harness.execution.session import open_session
from litcheck_harness.problem import Problem
from litcheck_harness.reduction.compilation import LoneCompilation
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.update import Regenerated, Request, Skipped, regenerate


def write_reduced_test(
    path: str, compilation: LoneCompilation, text: bytes, programs: Mapping[str, str] | None
) -> Problem | None:
    """`programs` has the compiler of the `old` and of the `new` build. Without it the test gets no checks."""
    with tempfile.TemporaryDirectory(prefix=".litcheck-", dir=os.path.dirname(os.path.realpath(path))) as folder:
        draft = Path(folder, f"reduced{compilation.suffix}")
        draft.write_bytes(compilation.as_test(text, is_checked=programs is not None))
        if programs and (reason := _add_checks(draft, host.program_name(compilation.program), programs)):
            return Problem(f"was not written, since {reason}", path)
        draft.replace(os.path.realpath(path))
    return None


def _add_checks(draft: Path, tool: str, programs: Mapping[str, str]) -> str | None:
    """Says why not, if it fails."""
    with_old = _regenerate(draft, {tool: programs["old"]}, Request())
    if isinstance(with_old, Problem):
        return f"the small test could not be given checks: {with_old.message}"
    if with_old.patch:
        draft.write_bytes(with_old.patch.patch.content)
    with_new = _regenerate(draft, {tool: programs["new"]}, Request(judge_old_checks=True))
    if isinstance(with_new, Regenerated) and not with_new.old_checks_fail:
        return "generated checks do not notice this difference"
    return None


def _regenerate(draft: Path, binaries: Mapping[str, str], request: Request) -> Regenerated | Problem:
    work = partial(_regenerate_in_worker, request)
    with open_session(SuiteOptions(binaries=binaries, configured=False)) as session:
        if isinstance(session, Problem):
            return session
        with Scheduler(session, work, [session.finder.lone_test(str(draft))], workers=1) as scheduler:
            ((_, result),) = scheduler.results()
    return Problem(result.reason) if isinstance(result, Lost | Skipped) else result


def _regenerate_in_worker(request: Request, test: SuiteTest, toolbox: Toolbox) -> Regenerated | Skipped | Problem:
    return regenerate(test, test.path, toolbox, request, named=True)
