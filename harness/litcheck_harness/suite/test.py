"""A test that has been found, with what litcheck knows of its suite."""

import os
from dataclasses import dataclass
from typing import Any

import lit.formats
import lit.Test

from litcheck_harness.suite.settings import Settings
from litcheck_harness.tools.toolchain import Toolchain
from litcheck_harness.tools.warm.servers import WarmPolicy


@dataclass(frozen=True, eq=False)
class Suite:
    settings: Settings
    toolchain: Toolchain
    warm: WarmPolicy
    configured_in_python: bool

    def __deepcopy__(self, memo: dict[int, Any]) -> "Suite":
        # lit copies a configuration for each folder that has a local one; they all belong to this suite.
        return self


@dataclass(frozen=True, eq=False)
class SuiteTest:
    lit: lit.Test.Test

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
        return isinstance(self.lit.config.test_format, lit.formats.ShTest)

    @property
    def is_left_to_lit(self) -> bool:
        """Whether its format, or its use of an external shell, is something that only lit can run."""
        test_format = self.lit.config.test_format
        return type(test_format) is not lit.formats.ShTest or bool(test_format.execute_external)
