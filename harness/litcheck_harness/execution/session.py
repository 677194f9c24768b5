"""Everything that lasts for one litcheck command: the suites it loads, its scratch folder, and its workers."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.problem import Problem
from litcheck_harness.suite.configuration import set_features
from litcheck_harness.suite.discovery import Finder
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.script import Script, script_of
from litcheck_harness.suite.test import Suite, SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Job, Pool
from litcheck_harness.workers.spare_cores import SpareCores

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.servers import WarmServers

Result = TypeVar("Result")


class Session:
    def __init__(self, finder: Finder, scratch: str, warm: bool) -> None:
        self.finder = finder
        self.warm = warm
        self._scratch = scratch
        self._probed: dict[Suite, dict[str, bool]] = {}
        self._prepared: set[Any] = set()

    def prepare(self, tests: Iterable[SuiteTest]) -> None:
        """Gives tests their tools and their probed features. Call it before reading their scripts."""
        for test in tests:
            config = test.lit.config
            if config in self._prepared:
                continue
            self._prepared.add(config)
            self._set_environment(test)
            if test.suite not in self._probed:
                self._probed[test.suite] = self._probe(test)
            set_features(config, self._probed[test.suite])

    def pool(
        self, work: Callable[[Any, Toolbox], Result], workers: int, servers: "WarmServers | None" = None
    ) -> Pool[Result]:
        """`work` must be picklable: a function of a module, or a `partial` of one."""
        open_worker = partial(_open_worker, work, self._scratch, servers)
        return Pool(open_worker, workers, self.finder.lit_config.parallelism_groups)

    def _set_environment(self, test: SuiteTest) -> None:
        toolchain, environment = test.suite.toolchain, test.lit.config.environment
        if toolchain.folder:
            environment["PATH"] = os.pathsep.join(filter(None, [toolchain.folder, environment.get("PATH")]))
        if "LIT_PRESERVES_TMP" not in os.environ:
            # As under lit, what a tool leaves in its temporary folder goes when the run ends.
            temp = os.path.join(self._scratch, "tmp")
            os.makedirs(temp, exist_ok=True)
            environment.update(dict.fromkeys(("TMP", "TMPDIR", "TEMP", "TEMPDIR"), temp))

    def _probe(self, test: SuiteTest) -> dict[str, bool]:
        with self.pool(partial(_probe_succeeds, test), workers=1) as pool:
            for feature in test.suite.settings.probes:
                pool.submit(Job(feature))
            return {job.key: result is True for job, result in pool.results()}


@contextmanager
def _open_worker(
    work: Callable[[Any, Toolbox], Result], scratch: str, servers: "WarmServers | None", spare_cores: SpareCores
) -> Iterator[Callable[[Any], Result]]:
    with closing(Toolbox(scratch, spare_cores, servers)) as toolbox:
        yield lambda key: work(key, toolbox)


def _probe_succeeds(test: SuiteTest, feature: str, toolbox: Toolbox) -> bool:
    script = script_of(test, test.suite.settings.probes[feature].run)
    return isinstance(script, Script) and not execute(test, script, toolbox, Mode(cold=True)).first_failure


@contextmanager
def open_session(options: SuiteOptions, lit_flags: Mapping[str, Any] | None = None) -> Iterator[Session | Problem]:
    with tempfile.TemporaryDirectory(prefix="litcheck-", ignore_cleanup_errors=True) as scratch:
        finder = Finder.create(options, scratch, lit_flags)
        yield finder if isinstance(finder, Problem) else Session(finder, scratch, options.warm and host.has_fast_paths)
