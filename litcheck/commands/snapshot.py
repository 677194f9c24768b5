"""`litcheck snapshot`: keeps the tools of the present build, to serve as the old one after a rebuild."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from litcheck.console import print_any_text, refuse
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.printable import visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.layout import counted
from litcheck_harness.suite.settings import FILE_NAME, read_settings
from litcheck_harness.system.current import host
from litcheck_harness.tools.snapshot import take_tool_snapshot


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_args(arguments)
    print_any_text()
    tools = _tools(flags)
    if isinstance(tools, Problem):
        return refuse(tools)
    snapshot = take_tool_snapshot(tools, flags.tool, Path(flags.destination))
    if isinstance(snapshot, Problem):
        return refuse(snapshot)
    kept = f"{counted(snapshot.tools, 'tool')} and {snapshot.libraries} of their libraries"
    print(visible(f"kept {kept} from {tools} ({snapshot.size / 1e6:.0f} MB)"))
    print(visible(f"after the rebuild: litcheck review --against={host.quote(flags.destination)} PATHS"))
    return 0


def _parser() -> argparse.ArgumentParser:
    description = "Keep the tools of the present build, so that --against can name them after a rebuild."
    parser = argparse.ArgumentParser(prog="litcheck snapshot", description=description)
    parser.add_argument("destination", metavar="DIR", help="a new folder, or an earlier snapshot to replace")
    parser.add_argument("--llvm", metavar="DIR", help="the folder of the tools")
    parser.add_argument(
        "--build-dir",
        metavar="DIR",
        default=os.environ.get("LITCHECK_BUILD_DIR") or None,
        help=f"the build (default: $LITCHECK_BUILD_DIR, or what the nearest {FILE_NAME} names)",
    )
    parser.add_argument(
        "--tool", metavar="NAME", action="append", default=[], help="keep only this tool; may be repeated"
    )
    return parser


def _tools(flags: argparse.Namespace) -> Path | Problem:
    named = flags.llvm or flags.build_dir or _named_in_settings()
    if isinstance(named, Problem):
        return named
    if not named or named == EMBEDDED:
        return Problem("name the build to keep, with --build-dir or --llvm")
    folder = Path(os.path.abspath(named))
    if not folder.is_dir():
        return Problem("no such folder", named)
    return folder / "bin" if (folder / "bin").is_dir() else folder


def _named_in_settings() -> str | Problem | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / FILE_NAME).is_file():
            settings = read_settings(str(folder / FILE_NAME))
            if isinstance(settings, Problem):
                return settings
            return settings.build_dir or settings.llvm
    return None
