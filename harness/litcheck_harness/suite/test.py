"""A test that has been found, with what litcheck knows of its suite."""

import os
from dataclasses import dataclass
from typing import Any

from litcheck_harness.lit_adapter.internals import ShTest, Test
from litcheck_harness.lit_adapter.overrides import is_plain_shtest
from litcheck_harness.lit_adapter.shell_internals import kIsWindows
from litcheck_harness.suite.settings import Settings
from litcheck_harness.tools.toolchain import Toolchain
from litcheck_harness.tools.warm.policy import WarmPolicy


@dataclass(frozen=True, eq=False)
class Suite:
    settings: Settings
    toolchain: Toolchain
    warm: WarmPolicy
    configured_in_python: bool
    bash: str = ""
    """What lit would start as the external shell. Empty if there is no bash."""
    has_percent_t: bool = False
    """Whether `%T` is the folder of `%t`, as in lit before version 22."""
    normalizes_slashes: bool = False
    """Whether `%s` and `%t` have forward slashes on Windows too."""

    @property
    def is_configured(self) -> bool:
        """False for the folder of a file that is in no suite."""
        return self.configured_in_python or self.settings.path is not None

    def __deepcopy__(self, memo: dict[int, Any]) -> "Suite":
        # lit copies a configuration for each folder that has a local one; they all belong to this suite.
        return self


@dataclass(frozen=True, eq=False)
class SuiteTest:
    lit: Test

    @property
    def name(self) -> str:
        """As lit prints it: `suite :: folder/file`."""
        return str(self.lit.getFullName())

    @property
    def path(self) -> str:
        return str(self.lit.getFilePath())

    @property
    def suite(self) -> Suite:
        suite: Suite = self.lit.suite.config.litcheck
        return suite

    @property
    def cwd(self) -> str:
        """Where its commands start. In a suite of `litcheck.yaml` alone that is its own folder."""
        in_sources = self.suite.settings.path and not self.suite.configured_in_python
        return os.path.dirname(self.path if in_sources else str(self.lit.getExecPath()))

    @property
    def configuration_files(self) -> tuple[str, ...]:
        loaded = getattr(self.lit.config, "litcheck_files", ())
        return tuple(dict.fromkeys(filter(None, [*loaded, self.suite.settings.path])))

    @property
    def features(self) -> frozenset[str]:
        return frozenset(self.lit.config.available_features)

    @property
    def timeout(self) -> int:
        """In seconds; 0 for none."""
        return int(self.lit.config.maxIndividualTestTime or 0)

    @property
    def has_run_lines(self) -> bool:
        """False for GoogleTest and the like."""
        return isinstance(self.lit.config.test_format, ShTest)

    @property
    def runs_in_bash(self) -> bool:
        """Never on Windows, where `run` leaves such a test to lit, and the other commands use lit's own shell."""
        return self._has_external_shell and not kIsWindows

    @property
    def is_left_to_lit(self) -> bool:
        """Whether its format is one that only lit can run: not ShTest, or one that a configuration has changed."""
        return not is_plain_shtest(self.lit.config.test_format) or (kIsWindows and self._has_external_shell)

    @property
    def _has_external_shell(self) -> bool:
        return self.has_run_lines and bool(self.lit.config.test_format.execute_external)
