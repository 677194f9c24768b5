"""Runs a test's RUN lines with the tools of OLD, the compiler before a change.

    old = old_tools_for(test, flags.against)
    transcript = old.execute(test, script, toolbox, Mode(capture=True))

Both builds get the same test, configuration and `%t`, so their outputs differ only by the tools. Run OLD first if the
files that the test leaves behind should be those of the new build.
"""

import argparse
import glob
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.inner.sites import sites_in
from litcheck_harness.shell.syntax import Command, Pipeline
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.suite.test import Suite, SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.toolchain import UTILITIES

_ABSOLUTE_PATH = re.compile(r"""(?<![^\s'"=(])(?:/|[A-Za-z]:[/\\])[^\s'"|;&<>()]+""")
_CLANG_HEADERS = re.compile(r"/lib(?:64)?/clang/[\d.]+/include$")
_PLUGIN = re.compile(r"/(lib(?:64)?/[^/]+\.(?:so|dylib))$")
_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin")


@dataclass(frozen=True, eq=False)
class _TestInSuite(SuiteTest):
    """A test, as a member of a suite with other tools than its own."""

    other_suite: Suite

    @property
    def suite(self) -> Suite:
        return self.other_suite


@dataclass(frozen=True)
class OldTools:
    folder: str
    programs: Mapping[str, str] = field(repr=False)
    """From name to path. FileCheck and its helpers are not among them: they are not what has changed."""

    def execute(self, test: SuiteTest, script: Script, toolbox: Toolbox, mode: Mode) -> Transcript:
        """As `executor.execute`. A script or a wrapper that looks for a tool on PATH finds OLD's too."""
        toolchain = replace(test.suite.toolchain, replacements={**test.suite.toolchain.replacements, **self.programs})
        moved = _TestInSuite(test.lit, replace(test.suite, toolchain=toolchain))
        return execute(moved, self.rewritten(script), toolbox, mode)

    def rewritten(self, script: Script) -> Script:
        """With OLD's counterpart for each full path of a tool, a plugin or clang's own headers."""
        return replace(script, lines=tuple(self._rewritten_line(line) for line in script.lines))

    def lacks(self, test: SuiteTest, script: Script) -> list[str]:
        """The tools that the script takes from the new build, and of which OLD has no counterpart."""
        search_path = test.lit.config.environment.get("PATH")
        replaced = test.suite.toolchain.replacements
        folders = {}
        for program in _programs_of(script):
            if found := shutil.which(program, path=search_path):
                folders[host.program_name(program)] = os.path.dirname(found)
            elif host.program_name(program) in replaced:
                folders[host.program_name(program)] = ""
        builds = {folder for name, folder in folders.items() if name in self.programs}
        builds.add(test.suite.toolchain.folder or "")
        builds.difference_update(_SYSTEM_FOLDERS)
        missing = []
        for name, folder in folders.items():
            if _is_tool(name) and name not in self.programs and (name in replaced or folder in builds):
                missing.append(name)
        return missing

    def _rewritten_line(self, line: RunLine) -> RunLine:
        pipelines = []
        for pipeline in line.pipelines:
            commands = [Command(tuple(map(self._rewritten_word, c.words)), c.redirects) for c in pipeline.commands]
            pipelines.append(Pipeline(pipeline.joined_by, tuple(commands)))
        return replace(line, text=self._rewritten_word(line.text), pipelines=tuple(pipelines))

    def _rewritten_word(self, word: str) -> str:
        if not isinstance(word, str) or not os.path.dirname(word):
            return word
        rewritten = self._counterpart(word) if os.path.isabs(word) else word
        if rewritten == word:
            rewritten = _ABSOLUTE_PATH.sub(lambda path: self._counterpart(path[0]), word)
        # A glob is a kind of string, and must stay one.
        return word if rewritten == word else rewritten

    def _counterpart(self, path: str) -> str:
        root, spelt = os.path.dirname(self.folder), path.replace(os.sep, "/")
        if host.program_name(path) in self.programs and host.is_program(path):
            return self.programs[host.program_name(path)]
        if _CLANG_HEADERS.search(spelt) and os.path.isdir(path):
            return max(glob.glob(os.path.join(glob.escape(root), "lib*/clang/*/include")), default=path)
        if (plugin := _PLUGIN.search(spelt)) and os.path.isfile(path) and os.path.isfile(os.path.join(root, plugin[1])):
            return os.path.join(root, plugin[1])
        return path


def read_old_tools(path: str) -> OldTools | Problem:
    """`path` is a folder of tools, or a build folder that has them in `bin`."""
    if not os.path.isdir(path):
        return Problem(f"{path} is no folder; OLD is a build folder, or a folder of tools")
    folder = os.path.abspath(path)
    if os.path.isdir(os.path.join(folder, "bin")):
        folder = os.path.join(folder, "bin")
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        return Problem(f"{folder} cannot be read: {error.strerror}")
    programs = {}
    for name in names:
        path = os.path.join(folder, name)
        if _is_tool(host.program_name(path)) and host.is_program(path):
            programs[host.program_name(path)] = path
    if not programs:
        return Problem(f"{folder} has no programs; OLD is a build folder, or a folder of tools")
    return OldTools(folder, programs)


def add_against_flag(parser: argparse.ArgumentParser) -> None:
    """`flags.against` is then an OldTools, or None."""
    parser.add_argument(
        "--against",
        metavar="OLD",
        type=_old_tools_argument,
        help="the compiler before the change: a build folder or a folder of tools (default: from litcheck.yaml)",
    )


def old_tools_for(test: SuiteTest, given: OldTools | None) -> OldTools | Problem | None:
    """Those of the command line, or else those that the test's `litcheck.yaml` names."""
    settings = test.suite.settings
    if given or not settings.against:
        return given
    old = read_old_tools(settings.against)
    if isinstance(old, Problem):
        return Problem(old.message, settings.path, settings.lines["against"])
    return old


def _old_tools_argument(text: str) -> OldTools:
    old = read_old_tools(text)
    if isinstance(old, Problem):
        raise argparse.ArgumentTypeError(old.message)
    return old


def _programs_of(script: Script) -> Iterator[str]:
    for line in script.lines:
        for site in sites_in(line.text):
            yield site.values[0]


def _is_tool(name: str) -> bool:
    return name not in UTILITIES and not is_checker(name)
