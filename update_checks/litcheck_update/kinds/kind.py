"""A kind of output: how it is recognised, which tests have checks of it, and what generates those."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.comments import comment_leader
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import Note, find_note
from litcheck_update.generators.back_references import CONTINUATION
from litcheck_update.generators.candidate import Candidate, candidate_in_own_style
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import HAND_WRITTEN
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run, Task, Tools
from litcheck_update.kinds.llvm import names as llvm_names
from litcheck_update.kinds.script import UpstreamScript, version_for_new_test
from litcheck_update.testfile.flags import FILTERS, SWITCHES, Flag, read_flags
from litcheck_update.testfile.note_format import NoteFormat
from litcheck_update.testfile.options import Settings, UpdateOptions
from litcheck_update.testfile.source import TestSource

_LEADER_OF_LLVM_TEST = {".ll": ";", ".mir": "#", ".txt": "#", ".s": "//"}


class Kind(Language, ABC):
    """Nothing reads these attributes from the class, so a kind can as well set them on its object, from data."""

    name: str
    generator_type: type[CheckGenerator]
    presets: Sequence[Preset] = (Preset.SAFE,)
    """In the order in which they are tried."""
    flags: Sequence[Flag] = (*FILTERS, *SWITCHES)
    """In the order in which the NOTE line records them."""
    script: UpstreamScript | None = None
    tests_are_llvm = False
    """Whether its tests are written in LLVM IR or machine IR, whatever the tool makes of them."""
    has_trailer = True
    """Whether it lists every unused prefix, and so rewrites that list."""
    heeds_later_flags = True
    """Whether a `UTC_ARGS` comment below the NOTE line has an effect."""
    stacks_notes = False
    """See `NoteFormat`."""
    must_be_asked_for = False
    """True if to meet its output in a new test suggests a mistake, such as a missing -S."""
    shares_output = False
    """Whether it can also check what it recognises when a kind before it does too."""
    ignored_leaders: Sequence[str] = ()
    tools_that_ignore_comments: Sequence[str] = ("opt", "llc")
    """Comments with those leaders never change what these tools print, so new checks need no new run."""

    # Which RUN lines are its own.

    @abstractmethod
    def recognises(self, output: str) -> bool: ...

    def is_announced_by(self, output: str) -> bool:
        """Whether the output's start says that it is of this kind, whatever else it holds."""
        return False

    def claims(self, run: Run) -> bool:
        """Whether the command says that its output is of this kind, though that may look like another's."""
        return False

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        """If it takes some of a test's runs by their commands, only those get checks. Otherwise the output decides."""
        return self.script is not None and self.script.takes(run, options)

    # Generating checks.

    def generate(self, task: Task, preset: Preset) -> Candidate:
        """The test with new checks, in the style of its old ones. Raises CannotGenerate."""
        return candidate_in_own_style(self.check_generator, task, preset)

    def check_generator(self, task: Task, preset: Preset = Preset.SAFE) -> CheckGenerator:
        return self.generator_type(task, preset)

    def new_test_settings(self, runs: Sequence[Run], tools: Tools) -> Settings:
        """What a test with no NOTE line starts from."""
        return {"version": version_for_new_test(runs, tools)} if self.script else {}

    def rearranges(self, source: TestSource) -> bool:
        """Whether the test's flags ask for its code to be sorted, thinned out or added to."""
        return False

    # Reading a test.

    def read(self, path: str, lines: Sequence[str], given: Settings) -> TestSource:
        """`given` comes from the command line. Raises BadFlags."""
        note = find_note(lines)
        noted = self.noted(note) if note and self.wrote(note) else None
        leader = self.comment_leader(path, lines)
        marks = NoteFormat(self.generator, self.flags, self.has_trailer, self.heeds_later_flags, self.stacks_notes)
        source = marks.read(path, lines, leader, given, noted)
        if not self.tests_are_llvm:
            return source
        source = replace(source, lines=[line.rstrip() for line in source.lines])
        is_the_scripts = source.options.include_generated_funcs or (note and super().wrote(note))
        if is_the_scripts or path.endswith((".ll", ".mir")) or self.defined_in(lines):
            return replace(source, leader_in_functions=";")
        # LLVM's script would ruin a test in another language, so there the NOTE line does not name it.
        *above, new_note = source.heading
        heading = [*above, new_note.replace(self.generator, self._own_command, 1)]
        keeps_note = list(lines[: len(heading)]) == heading
        return replace(source, heading=heading, keeps_note=keeps_note, is_other_language=True)

    def wrote(self, note: Note) -> bool:
        return note.generator == self._own_command or (self.script is not None and super().wrote(note))

    def noted(self, note: Note | None) -> Settings:
        """Another generator's flags may mean nothing here. Raises BadFlags."""
        if note is None or not self.wrote(note):
            return {}
        return read_flags(self.flags, note.arguments, note.line)

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        if not self.tests_are_llvm:
            return comment_leader(lines)
        # LLVM's scripts go by the file's name.
        return _LEADER_OF_LLVM_TEST.get(os.path.splitext(path)[1]) or comment_leader(lines, default=";") or ";"

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        """The functions of a test, by the names that --function takes."""
        if self.tests_are_llvm:
            return set(filter(None, map(llvm_names.defined_name, lines)))
        return {extent.name for extent in self.find_functions("\n".join(lines), ())}

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        if self.tests_are_llvm:
            return llvm_names.checks_by_function(lines, reader, printed)
        return super().checks_by_function(lines, reader, printed)

    @property
    def _own_command(self) -> str:
        return f"litcheck update --kind={self.name}"

    # Which old checks may be generated ones. Any other is someone's own, and an update keeps it.

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool:
        """Whether its generator might have put this check after that one of the same function and prefix."""
        if check.suffix in HAND_WRITTEN or check.literal:
            return False
        if check.suffix == "SAME":
            return previous is not None and (previous.suffix == "LABEL" or check.text.startswith(CONTINUATION))
        if not check.suffix:
            return self.could_skip_to(check.text, previous, options)
        if not self.tests_are_llvm:
            return True
        if check.suffix == "LABEL":
            return not check.text.startswith("declare ")
        return previous is not None

    def could_skip_to(self, text: str, previous: CheckLine | None, options: UpdateOptions) -> bool:
        """Whether its generator might have made a plain check of this text."""
        if not self.tests_are_llvm:
            return True
        return previous is not None and (options.filtered or previous.suffix == "LABEL")

    def could_label_a_function(self, label: str) -> bool:
        """Whether it is as the generator writes the label of some function, and not that of data or of a block."""
        return self.tests_are_llvm and llvm_names.is_function_label(label)

    def could_be_block(self, checks: Sequence[CheckLine], options: UpdateOptions) -> bool:
        """Whether these might be all that it wrote of a function."""
        if not self.tests_are_llvm or options.filters:
            return True
        return any(check.suffix == "NEXT" or "%bb." in check.text for check in checks)
