"""What the user says about tools and configurations, whichever command they typed."""

import argparse
import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from litcheck_harness.tools.toolchain import FileCheckChoice


@dataclass(frozen=True)
class SuiteOptions:
    llvm: str | None = None
    """`embedded`, or a folder."""
    build_dir: str | None = None
    binaries: Mapping[str, str] = field(default_factory=dict)
    """From a tool's name to the program that stands for it, whatever the other options say."""
    filecheck: FileCheckChoice = "auto"
    warm: bool = True
    warm_tools: tuple[str, ...] = ()
    warm_imports: bool = False
    params: Mapping[str, str] = field(default_factory=dict)
    path: tuple[str, ...] = ()
    timeout: int | None = None
    configured: bool = True
    """False to read no configuration, and take each file as a test of no suite."""


def add_tool_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tools")
    group.add_argument("--llvm", metavar="embedded|DIR", help="the opt and llc to use, instead of the suite's")
    group.add_argument(
        "--build-dir",
        metavar="DIR",
        default=os.environ.get("LITCHECK_BUILD_DIR") or None,
        help="use the site configurations and tools of this build (default: $LITCHECK_BUILD_DIR)",
    )
    group.add_argument(
        "--filecheck",
        choices=["builtin", "suite"],
        default="auto",
        help="whose FileCheck, not, count and split-file to use (default: the suite's, but litcheck's for one that "
        "is missing, a shim, or an installed FileCheck of LLVM 22)",
    )
    group.add_argument("--warm", metavar="TOOL", action="append", default=[], help="start this tool once, and fork it")
    group.add_argument(
        "--warm-imports",
        action="store_true",
        help="also load once the modules that a Python tool imports as it runs; faster, but may change a verdict",
    )
    group.add_argument("--no-warm", action="store_true", help="start every command afresh")


def add_lit_flags(parser: argparse.ArgumentParser) -> None:
    """The few of lit's flags that matter to any command that loads a suite. `run` has them from lit."""
    group = parser.add_argument_group("suite configuration")
    group.add_argument(
        "-D", "--param", dest="user_params", metavar="NAME=VALUE", action="append", default=[], help="as in lit"
    )
    group.add_argument("--path", metavar="DIR", action="append", default=[], help="search this folder for tools")
    group.add_argument(
        "--timeout", dest="maxIndividualTestTime", metavar="SECONDS", type=_seconds, help="limit for each test"
    )


def _seconds(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number of seconds, not {text!r}")
    return int(text)


def suite_options(flags: argparse.Namespace) -> SuiteOptions:
    """From a parser that has both groups of flags."""
    return SuiteOptions(
        llvm=flags.llvm,
        build_dir=flags.build_dir,
        filecheck=flags.filecheck,
        warm=not flags.no_warm,
        warm_tools=tuple(flags.warm),
        warm_imports=flags.warm_imports,
        params={name: value for name, _, value in (param.partition("=") for param in flags.user_params)},
        path=tuple(flags.path),
        timeout=flags.maxIndividualTestTime,
    )
