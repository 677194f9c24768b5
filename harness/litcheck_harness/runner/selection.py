"""Which of the discovered tests run, and in what order. The rules are lit's."""

import argparse
from collections.abc import Sequence
from typing import Any

import lit.main

from litcheck_harness.suite.test import SuiteTest


def order_tests(tests: Sequence[SuiteTest], flags: argparse.Namespace) -> list[SuiteTest]:
    by_lit_test = {test.lit: test for test in tests}
    ordered = list(by_lit_test)
    lit.main.determine_order(ordered, flags.order)
    return [by_lit_test[test] for test in ordered]


def filter_tests(tests: Sequence[SuiteTest], flags: argparse.Namespace) -> list[SuiteTest]:
    return [
        test
        for test in tests
        if flags.filter.search(test.name)
        and not flags.filter_out.search(test.name)
        and (test.lit.previous_failure or not flags.filterFailed)
    ]


def take_share(tests: list[SuiteTest], flags: argparse.Namespace, lit_config: Any) -> list[SuiteTest]:
    """This shard's tests, up to --max-tests."""
    if flags.shard:
        tests = lit.main.filter_by_shard(tests, *flags.shard, lit_config)
    return tests[: flags.max_tests]


def mark_tests(discovered: Sequence[SuiteTest], selected: Sequence[SuiteTest], flags: argparse.Namespace) -> None:
    """Applies --xfail and --unsupported, and gives the tests that were left out their result."""
    everything = [test.lit for test in discovered]
    lit.main.mark_xfail(everything, flags)
    lit.main.mark_unsupported(everything, flags)
    lit.main.mark_excluded(everything, [test.lit for test in selected])
