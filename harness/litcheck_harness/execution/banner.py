"""The line that says which LLVM and whose FileCheck are in use."""

import os
import shutil
from collections.abc import Iterable

from litcheck_harness.llvm import embedded
from litcheck_harness.suite.script import Script, script_of
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolchain import EMBEDDED, LLVM_TOOLS


def describe_tools(tests: Iterable[SuiteTest]) -> str:
    """For tests that have not been prepared yet, since that puts litcheck's stand-ins on their PATH."""
    suites: dict[str, list[str]] = {}
    # A folder that is switched off may have been left without its tools.
    switched_on_last = sorted(tests, key=lambda test: not test.lit.config.unsupported)
    for test in {test.suite: test for test in switched_on_last}.values():
        suites.setdefault(f"LLVM: {_llvm(test)}; FileCheck: {_filecheck(test)}", []).append(test.lit.suite.name)
    if len(suites) == 1:
        return next(iter(suites))
    return " | ".join(f"{', '.join(dict.fromkeys(names))}: {tools}" for tools, names in suites.items())


def _llvm(test: SuiteTest) -> str:
    toolchain = test.suite.toolchain
    found = {tool: toolchain.replacement(tool) or _locate(test, _spelling(test, tool)) for tool in LLVM_TOOLS}
    places = {tool: _place(path) for tool, path in found.items() if path}
    if len(set(places.values())) > 1:
        return ", ".join(f"{tool} {place}" for tool, place in places.items())
    return next(iter(places.values()), "no opt or llc found")


def _place(path: str) -> str:
    if path == EMBEDDED:
        return f"embedded {embedded.LLVM_VERSION}"
    return os.path.dirname(os.path.realpath(path))


def _filecheck(test: SuiteTest) -> str:
    program = _spelling(test, "FileCheck")
    # Only litcheck's own shell can overrule a path.
    if test.suite.toolchain.builtin_utility(program) and not (test.is_left_to_lit and os.sep in program):
        return "builtin"
    return f"the suite's, {_locate(test, program) or 'not found'}"


def _spelling(test: SuiteTest, tool: str) -> str:
    """What the suite's substitutions make of a tool's name."""
    script = script_of(test, tool)
    commands = script.lines[0].commands if isinstance(script, Script) else []
    return commands[0].words[0] if commands else tool


def _locate(test: SuiteTest, program: str) -> str | None:
    folders = filter(None, [test.suite.toolchain.folder, test.lit.config.environment.get("PATH")])
    return shutil.which(program, path=os.pathsep.join(folders))
