"""The flags that `run` adds to lit's, and those of lit's with which the other commands choose tests."""

import argparse
from typing import Any

from litcheck_harness.lit_adapter.internals import positive, regex, usable_core_count
from litcheck_harness.suite.options import add_tool_flags


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """Those that lit lacks."""
    add_tool_flags(parser)
    _add_own_selection_flags(parser, with_lits_names=False)
    parser.add_argument(
        "--target",
        metavar="NAME",
        dest="targets",
        action="extend",
        type=_names,
        default=[],
        help="run only the RUN lines for this processor, feature, declared target or prefix, and what they need",
    )


def add_selection_flags(parser: argparse.ArgumentParser, owns_filter: bool) -> None:
    """As lit has them, but deaf to LIT_FILTER and the like, which would make a command pass over tests in silence."""
    group = parser.add_argument_group("choosing tests")
    _add_own_selection_flags(group, with_lits_names=not owns_filter)
    add = group.add_argument
    add("--filter-failed", dest="filterFailed", action="store_true", help="take the tests that failed in the last run")
    add("--max-tests", metavar="N", type=positive, help="take no more than this many")
    add("--num-shards", dest="numShards", metavar="M", type=positive, help="split the tests into M shares")
    add("--run-shard", dest="runShard", metavar="N", type=positive, help="take share N of them")
    add("--order", choices=["lexical", "random", "smart"], help="as in lit (default: that of the paths)")
    add("--allow-empty-runs", action="store_true", help="do not fail if the filters leave no test")
    add("-j", "--workers", metavar="N", type=positive, default=usable_core_count(), help="how many tests at once")
    parser.set_defaults(filter=regex(".*"), filter_out=regex("^$"))


def _add_own_selection_flags(group: "argparse._ActionsContainer", with_lits_names: bool) -> None:
    group.add_argument("--only-tests", action="store_true", help="pass over the given files that are no tests")
    for dest, name, verb in (("filter", "--filter", "take"), ("filter_out", "--filter-out", "leave out")):
        names = [f"{name}-tests", name] if with_lits_names else [f"{name}-tests"]
        meaning = f"{verb} the tests whose names match"
        group.add_argument(*names, dest=dest, metavar="REGEX", type=regex, default=argparse.SUPPRESS, help=meaning)


def _names(text: str) -> list[str]:
    names = text.split(",")
    if not all(names):
        raise argparse.ArgumentTypeError("expected the name of a target")
    return names


def lit_config_flags(flags: argparse.Namespace) -> dict[str, Any]:
    same_name = (
        "diagnostic_level",
        "useValgrind",
        "valgrindLeakCheck",
        "valgrindArgs",
        "noExecute",
        "debug",
        "order",
        "per_test_coverage",
        "gtest_sharding",
        "maxRetriesPerTest",
        "update_tests",
    )
    return {"config_prefix": flags.configPrefix, **{name: getattr(flags, name) for name in same_name}}
