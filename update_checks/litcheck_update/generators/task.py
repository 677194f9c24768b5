"""What a check generator is given."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from litcheck_harness import filecheck
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import Extent
from litcheck_harness.system.current import host
from litcheck_update.generators.style import Style, StyleChange
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.testfile.source import TestSource


@dataclass(frozen=True, eq=False)
class Run:
    """What one FileCheck command is given."""

    line: int
    flags: filecheck.Options
    output: str
    tool: tuple[str, ...]
    """The command that printed the output."""
    checker: tuple[str, ...]
    commands: tuple[str, ...]
    """The words of all commands that led to the output."""
    piped_from: tuple[str, ...]
    """The names of the programs before FileCheck in its pipeline."""
    negated: bool
    test_path: str
    """What `%s` stood for."""
    pipeline: tuple[tuple[str, ...], ...] = ()
    """The programs before FileCheck in its pipeline with their arguments, less any `not` and `env`."""
    addresses: frozenset[str] = field(default=frozenset(), kw_only=True)
    """The hexadecimal numbers of the output that differ from one start of the tool to the next."""
    input_parts: frozenset[str] = field(default=frozenset(), kw_only=True)
    """Those that `split-file` made of the test, and that the commands before FileCheck name."""
    check_part: str | None = field(default=None, kw_only=True)
    """The one in which FileCheck reads its checks, if it does not read the whole test."""

    @property
    def prefixes(self) -> tuple[str, ...]:
        return self.flags.prefixes

    @property
    def has_foreign_checker(self) -> bool:
        """PyPI's `filecheck` has verdicts of its own."""
        return host.program_name(self.checker[0]) == "filecheck"


@dataclass(frozen=True)
class Function:
    """The part of an output that one block checks."""

    name: str
    body: tuple[str, ...]
    head: tuple[str, ...] = ()
    """What else its kind checks, such as a signature."""
    loose: tuple[str, ...] = field(default=(), compare=False)
    """The body as it is compared when RUN lines differ."""
    span: tuple[int, int] = field(default=(0, 0), compare=False)
    """The offsets in the output of all that it stands for, before any filter."""


class ToolReply(NamedTuple):
    output: str
    """What FileCheck is given."""
    log: str
    """What else the commands print to standard error."""
    test_path: str


class Tools(Protocol):
    """For a generator that must know more than the output shows."""

    @property
    def memory(self) -> dict[Hashable, Any]:
        """For answers that are dear. It lasts for all candidates of one test."""

    def ask(self, run: Run, argv: Sequence[str]) -> str:
        """Runs a variant of a run's command on the test's present text, and gives its output. Raises CannotGenerate."""

    def rerun(self, run: Run, lines: Sequence[str]) -> ToolReply:
        """Runs a run's RUN line on other lines than the test's, whether or not it fails. Raises CannotGenerate."""


class KindOfTask(Protocol):
    """What is asked of the `Kind`, which lies above the generators since it names its own."""

    has_trailer: bool

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]: ...

    def defined_in(self, lines: Sequence[str]) -> Collection[str]: ...

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]: ...

    def is_about(self, subject: str | None, function: str) -> bool: ...

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool: ...

    def could_be_block(self, checks: Sequence[CheckLine], options: UpdateOptions) -> bool: ...

    def could_label_a_function(self, label: str) -> bool: ...


@dataclass(frozen=True)
class Task:
    kind: KindOfTask
    source: TestSource
    runs: Sequence[Run]
    others: Sequence[Run]
    """Those that get no checks here."""
    local_paths: Sequence[str]
    """Folders of this machine, which no check may name."""
    tools: Tools
    fill_gaps: bool = False
    style: Style = field(default_factory=Style)
    cousins: Sequence[Run] = ()
    """The runs of other modules of the test. They read these checks too, so a prefix of theirs is of no use here."""

    def varies(self, number: str) -> bool:
        return any(number in run.addresses for run in self.runs)

    def follows(self, change: StyleChange) -> bool:
        """Whether to write the newer way."""
        return self.style.has(change, usually=self.source.options.version >= change.usual_from)

    @cached_property
    def prefixes(self) -> frozenset[str]:
        return frozenset(prefix for run in (*self.runs, *self.cousins) for prefix in run.prefixes)

    @cached_property
    def all_prefixes(self) -> frozenset[str]:
        return self.prefixes.union(*(run.prefixes for run in self.others))


class CannotGenerate(Exception):
    """The options or the output allow no checks; the message says why."""
