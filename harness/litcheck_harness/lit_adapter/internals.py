"""The parts of lit that are used as they are."""

from lit.cl_arguments import _case_insensitive_regex as regex
from lit.cl_arguments import _positive_int as positive
from lit.discovery import getLocalConfig, getTests, getTestSuite
from lit.display import Display
from lit.formats import GoogleTest, ShTest
from lit.main import (
    determine_order,
    filter_by_shard,
    mark_excluded,
    mark_unsupported,
    mark_xfail,
    print_discovered,
    print_histogram,
    print_results,
)
from lit.ProgressBar import SimpleProgressBar
from lit.Test import SKIPPED, TIMEOUT, UNRESOLVED, Result, Test, TestSuite
from lit.TestingConfig import TestingConfig
from lit.TestRunner import formatOutput
from lit.TestTimes import record_test_times
from lit.util import usable_core_count
