"""What a kind of output tells shared code. See also its bases: `Language` for reading, `Generator` for the NOTE."""

import os
import re
from abc import ABC, abstractmethod
from argparse import Namespace
from collections.abc import Callable, Sequence

from litcheck_update.generators.candidate import Candidate, candidate_in_own_style
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import NEWER_SCRIPTS
from litcheck_update.generators.task import CannotGenerate, Run, Task, Tools
from litcheck_update.testfile.flags import Flag
from litcheck_update.testfile.options import NEW_FILE_VERSION, Options, Settings
from litcheck_update.testfile.source import Generator, Source

_LLVM_TOOL = re.compile(r"(?:opt|llc|clang|flang|llvm|mlir)\b")
_RELEASE = re.compile(r"(?:LLVM|lang) version (\d+)")


class Kind(Generator, ABC):
    name: str
    writers: Sequence[type[CheckGenerator]]
    """In the order in which they are tried. The first candidate that loses no check and passes is taken."""
    may_quote_test = True
    """Whether its output can hold line numbers of the test, which new checks move."""
    must_be_asked_for = False
    """True if to meet its output in a new test suggests a slip, such as a missing -S."""
    shares_output = False
    """Whether it can also check what it recognises when a kind before it does too."""
    ignored_leaders: Sequence[str] = ()
    tools_that_ignore_comments: Sequence[str] = ()
    """Comments with those signs never change what these tools print, so new checks need no new run."""

    @abstractmethod
    def recognises(self, output: str) -> bool: ...

    @property
    def presets(self) -> Sequence[Preset]:
        return list(Preset)[not self.writers[0].follows_upstream :][: len(self.writers)]

    def check_generator(self, task: Task, preset: Preset = Preset.SAFE) -> CheckGenerator:
        return self.writers[self.presets.index(preset)](task)

    def generate(self, task: Task, preset: Preset) -> Candidate:
        """The test with new checks, in the style of its old ones. Raises CannotGenerate."""
        return candidate_in_own_style(self.writers[self.presets.index(preset)], task)

    def is_announced_by(self, output: str) -> bool:
        """Whether the output's start says that it is of this kind, whatever else it holds."""
        return False

    def claims(self, run: Run) -> bool:
        """Whether the command says that its output is of this kind, though that may look like another's."""
        return False

    def rearranges(self, source: Source) -> bool:
        """Whether the test's flags ask for its code to be sorted, thinned out or added to."""
        return False

    def new_test_settings(self, runs: Sequence[Run], tools: Tools) -> Settings:
        """What a test with no NOTE line starts from."""
        return {}

    def takes(self, run: Run, options: Options) -> bool:
        """If it takes some of a test's runs by their commands, only those get checks. Otherwise the output decides."""
        return False


class ScriptKind(Kind):
    """One that stands in for a script of LLVM's, and has a shim of that name."""

    may_quote_test = False
    tool: str
    """The one whose RUN lines the script takes."""
    takes_pipelines = True
    """Whether the script lets other commands feed the tool."""
    shim_writer: type[CheckGenerator]
    shim_reads_later_flags_early = True
    """Whether the first `UTC_ARGS` comment below the NOTE line brings in the flags of them all."""

    @property
    def script(self) -> str:
        return self.generator.removeprefix("utils/")

    def new_test_settings(self, runs: Sequence[Run], tools: Tools) -> Settings:
        """The version that the script of the LLVM in use gives. Only LLVM's own tools are asked for theirs."""
        run = next((run for run in runs if run.tool and _LLVM_TOOL.match(os.path.basename(run.tool[0]))), None)
        try:
            release = _RELEASE.search(tools.ask(run, [run.tool[0], "--version"])) if run else None
        except CannotGenerate:
            release = None
        return {"version": NEW_FILE_VERSION if release and int(release[1]) <= 21 else NEWER_SCRIPTS}

    def tools(self, options: Options) -> list[str]:
        return [options.tool or self.tool]

    def takes(self, run: Run, options: Options) -> bool:
        if run.negated or not run.piped_from or (len(run.piped_from) > 1 and not self.takes_pipelines):
            return False
        return run.piped_from[-1] in self.tools(options)

    def shim_flags(self) -> Sequence[Flag]:
        return self.flags

    def shim_binary_flags(self) -> list[str]:
        return [f"--{self.tool}-binary"]

    def shim_complaint(self, binary: str, tool: str) -> str | None:
        """About the name of the program that the shim is told to run."""
        return None

    def shim_command(self, written: str) -> str:
        """A RUN line as the script reads it."""
        return written

    def shim_tool_in(self, commands: Sequence[str]) -> str:
        """The name that decides whether the script takes a RUN line, given its commands before the last pipe."""
        return commands[-1].partition(" ")[0]

    def shim_preparation(self, command: str) -> str | None:
        """What the script runs of a RUN line that gets no checks, for the sake of later ones."""
        return None

    def for_shim(self, flags: Namespace, output_of: Callable[[Sequence[str]], str | None]) -> "ScriptKind":
        """As the shim's own flags set it up. `output_of` gives None for a command that fails. Raises CannotGenerate."""
        return self
