"""What a shim's generator adds to upstream's habits: little escaping, and the script's own warnings and failures."""

from collections.abc import Sequence

from litcheck_update.generators.literals import Literals, escape_openers
from litcheck_update.generators.style import Change
from litcheck_update.generators.task import CannotGenerate, Task
from litcheck_update.generators.upstream import UpstreamGenerator


class SkipsFile(CannotGenerate):
    """LLVM's script only warns, and leaves the file alone."""


ESCAPES = Change("`{{` and `[[` are escaped", r"\{\{|\[\[")


class _Careless(Literals):
    def __init__(self, task: Task, *, escapes: bool) -> None:
        super().__init__(task)
        self._escapes = escapes

    def escape(self, text: str) -> str:
        return escape_openers(text) if self._escapes else text

    def defuse(self, checks: list[str]) -> list[str]:
        return checks

    def variable(self, name: str) -> str:
        return name


class ShimGenerator(UpstreamGenerator):
    """To be mixed in before a kind's upstream generator."""

    learnt_to_escape = False
    """Whether newer revisions of its script do."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.literals = _Careless(task, escapes=self.learnt_to_escape and task.follows(ESCAPES))

    def script_says(self, warning: str) -> None:
        self.warnings.append(warning)

    def script_stops(self, reason: str) -> None:
        raise CannotGenerate(reason)

    def trailer(self, lines: Sequence[str]) -> set[str]:
        return self.unlabelled_prefixes() if self.lists_unused_prefixes else set()
