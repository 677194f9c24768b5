"""One of LLVM's update scripts, which a kind stands in for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from litcheck_harness.system.current import host
from litcheck_update.generators.task import CannotGenerate, Run, Tools
from litcheck_update.testfile.flags import Flag
from litcheck_update.testfile.options import NEW_FILE_VERSION, NEWER_SCRIPTS, UpdateOptions

_LLVM_TOOL = re.compile(r"(?:opt|llc|clang|flang|llvm|mlir)\b")
_RELEASE = re.compile(r"(?:LLVM|lang) version (\d+)")
_LAST_RELEASE_WITH_OLDER_SCRIPTS = 21


@dataclass(frozen=True)
class UpstreamScript:
    name: str
    tool: str
    """The one whose RUN lines it takes."""
    binary_flags: Sequence[str]
    """Those that name the program to run for that tool."""
    takes_pipelines: bool = True
    """Whether it lets other commands feed the tool."""
    other_flags: Sequence[Flag] = ()
    """Those that it accepts besides its kind's, and does not record."""

    @property
    def generator(self) -> str:
        """As a NOTE line names it."""
        return f"utils/{self.name}"

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        if run.negated or not run.piped_from:
            return False
        if len(run.piped_from) > 1 and not self.takes_pipelines:
            return False
        return run.piped_from[-1] == (options.tool or self.tool)


def version_for_new_test(runs: Sequence[Run], tools: Tools) -> int:
    """The one that the script of the LLVM in use gives. Only LLVM's own tools are asked for their release."""
    for run in runs:
        if run.tool and _LLVM_TOOL.match(host.program_name(run.tool[0])):
            try:
                release = _RELEASE.search(tools.ask(run, [run.tool[0], "--version"]))
            except CannotGenerate:
                break
            if release and int(release[1]) <= _LAST_RELEASE_WITH_OLDER_SCRIPTS:
                return NEW_FILE_VERSION
            break
    return NEWER_SCRIPTS
