"""The line that says which LLVM and whose FileCheck the tests run."""

import os
import shutil
from collections.abc import Iterable, Sequence

from litcheck_harness.llvm import embedded
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.inner.sites import place_of_script, sites_in
from litcheck_harness.suite.script import Script, read_script
from litcheck_harness.suite.test import Suite, SuiteTest
from litcheck_harness.system.current import host
from litcheck_harness.tools.origin import Origin
from litcheck_harness.tools.toolchain import LLVM_TOOLS

_SAMPLE = 12
"""How many tests of a suite are read before the first one runs. A tool that none of them calls goes unnamed."""


def describe_tools(tests: Iterable[SuiteTest]) -> str:
    by_suite: dict[Suite, list[SuiteTest]] = {}
    for test in tests:
        # A folder that is switched off may have been left without its tools.
        if test.has_run_lines and not test.lit.config.unsupported:
            by_suite.setdefault(test.suite, []).append(test)
    suites: dict[str, list[str]] = {}
    for members in by_suite.values():
        if tools := _describe_suite(sorted(members, key=lambda test: test.lit.path_in_suite)):
            suites.setdefault(tools, []).append(members[0].lit.suite.name)
    if sum(map(len, suites.values())) == len(by_suite) and len(suites) == 1:
        return next(iter(suites))
    described = (f"{', '.join(dict.fromkeys(names))}: {tools}" for tools, names in suites.items())
    return " | ".join(described) or "tools: the suite's own"


def _describe_suite(tests: Sequence[SuiteTest]) -> str:
    llvm: dict[str, str] = {}
    checkers: dict[str, None] = {}
    for test in tests[:: -(-len(tests) // _SAMPLE)]:
        script = read_script(test, whatever_features=True)
        for line in script.lines if isinstance(script, Script) else ():
            for program in _programs(line.text):
                if host.program_name(program) in LLVM_TOOLS:
                    llvm[host.program_name(program)] = _place(test, program)
                elif is_checker(program):
                    checkers[_checker(test, program)] = None
    if len(tests) > _SAMPLE and not llvm:
        # What takes the place of the suite's own tools is never passed over in silence.
        llvm = {tool: _place(tests[0], tool) for tool in tests[0].suite.toolchain.replacements}
    places = set(llvm.values())
    named = "".join(places) if len(places) == 1 else ", ".join(f"{tool} {llvm[tool]}" for tool in sorted(llvm))
    parts = {"LLVM": named, "FileCheck": " and ".join(checkers)}
    return "; ".join(f"{title}: {text}" for title, text in parts.items() if text)


def _programs(text: str) -> Iterable[str]:
    for site in sites_in(text):
        yield site.values[0]
        if place := place_of_script(site.values):
            yield from _programs(site.values[place])


def _place(test: SuiteTest, program: str) -> str:
    path = test.suite.toolchain.replacement(program) or _locate(test, program)
    if path == EMBEDDED:
        return f"embedded {embedded.LLVM_VERSION}"
    return os.path.dirname(os.path.realpath(path)) if path else "not found"


def _checker(test: SuiteTest, program: str) -> str:
    toolchain, found = test.suite.toolchain, _locate(test, program)
    is_ours = toolchain.stands_in_for(program, found)
    if is_ours and (test.is_left_to_lit or (test.runs_in_bash and not host.has_fast_paths)):
        # lit and bash start whatever file they find.
        is_ours = toolchain.origin(found) is Origin.LITCHECK if found else not os.path.dirname(program)
        is_ours |= toolchain.filecheck == "builtin" and not os.path.dirname(program)
    return "builtin" if is_ours else f"the suite's, {found or 'not found'}"


def _locate(test: SuiteTest, program: str) -> str | None:
    folders = filter(None, [test.suite.toolchain.folder, test.lit.config.environment.get("PATH")])
    return shutil.which(program, path=os.pathsep.join(folders))
