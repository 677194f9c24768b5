"""What a shim's writer adds to upstream's habits: no escapes, and the script's own warnings and failures."""

from collections.abc import Sequence

from litcheck_update.writers.literals import Literals
from litcheck_update.writers.task import CannotWrite, Task
from litcheck_update.writers.upstream import UpstreamWriter


class SkipsFile(CannotWrite):
    """LLVM's script only warns, and leaves the file alone."""


class _Unescaped(Literals):
    def escape(self, text: str) -> str:
        return text

    def defuse(self, checks: list[str]) -> list[str]:
        return checks

    def variable(self, name: str) -> str:
        return name


class ShimWriter(UpstreamWriter):
    """To be mixed in before a kind's upstream writer."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.literals = _Unescaped(())

    def script_says(self, warning: str) -> None:
        self.warnings.append(warning)

    def script_stops(self, reason: str) -> None:
        raise CannotWrite(reason)

    def trailer(self, lines: Sequence[str]) -> set[str]:
        return self.unlabelled_prefixes() if self.lists_unused_prefixes else set()
