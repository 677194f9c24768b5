"""lit's flags, reports and exit statuses."""

from xml.etree import ElementTree

import pytest

MIXED = {"a.test": "RUN: true", "b.test": "RUN: false", "c.test": "REQUIRES: away\nRUN: true", "d.test": "RUN: false"}


@pytest.mark.parametrize(
    ("flags", "status", "codes"),
    [
        ([], 1, "a=PASS b=FAIL c=UNSUPPORTED d=FAIL"),
        (["--filter=a.test"], 0, "a=PASS"),
        (["--filter-out=[bd].test"], 0, "a=PASS c=UNSUPPORTED"),
        (["--filter=nothing"], 2, ""),
        (["--filter=nothing", "--allow-empty-runs"], 0, ""),
        (["--num-shards=2", "--run-shard=1"], 0, "a=PASS c=UNSUPPORTED"),
        (["--max-tests=1"], 0, "a=PASS"),
        (["--max-failures=1", "-j1"], 1, "a=PASS b=FAIL"),
        (["--xfail=b.test", "--unsupported=d.test"], 0, "a=PASS b=XFAIL c=UNSUPPORTED d=UNSUPPORTED"),
        (["--ignore-fail"], 0, "a=PASS b=FAIL c=UNSUPPORTED d=FAIL"),
        (["--no-execute"], 0, "a=PASS b=PASS c=UNSUPPORTED d=PASS"),
        (["--no-such-flag"], 2, ""),
    ],
)
def test_selection_and_status(suite, run, flags, status, codes):
    done = run("--order=lexical", *flags, suite(MIXED))
    assert (done.returncode, " ".join(f"{name[0]}={code}" for name, code in done.codes.items())) == (status, codes)


def test_lit_opts_takes_both_kinds_of_flag(suite, run):
    folder = suite({**MIXED, "a.test": "RUN: true || FileCheck %s"})
    done = run(folder, env={"LIT_OPTS": "--filter=a.test --filecheck=suite"})
    assert done.codes == {"a.test": "PASS"}
    assert "FileCheck: the suite's" in done.stdout.splitlines()[0]


def test_failures_are_remembered_for_the_next_run(suite, run):
    folder = suite(MIXED)
    run(folder)
    assert sorted(run("--filter-failed", folder).codes) == ["b.test", "d.test"]


def test_reports_and_times(suite, run, tmp_path):
    done = run("--xunit-xml-output=x.xml", "--time-trace-output=t.json", "--time-tests", "--max-tests=3", suite(MIXED))
    counts = ElementTree.parse(tmp_path / "x.xml").find("testsuite").attrib
    assert (counts["tests"], counts["failures"], counts["skipped"]) == ("4", "1", "2")
    assert "Missing required feature(s): away" in (tmp_path / "x.xml").read_text()
    assert "traceEvents" in (tmp_path / "t.json").read_text()
    assert "Slowest Tests" in done.stdout


def test_a_report_that_cannot_be_written_is_an_error(suite, run):
    done = run("--xunit-xml-output=absent/x.xml", "--filter=a.test", suite(MIXED))
    assert done.returncode == 2
    assert "absent/x.xml: error: cannot write the report" in done.stderr


def test_listings(suite, run):
    folder = suite(MIXED)
    assert "  suite :: d.test\n" in run("--show-tests", folder).stdout
    assert run("--show-used-features", folder).stdout == "away\n"


def test_result_lines_have_the_form_of_lit(suite, run):
    output = run("-v", "-j1", "--order=lexical", suite(MIXED)).stdout
    assert "-- Testing: 4 tests, 1 workers --\nPASS: suite :: a.test (1 of 4)\n" in output
    assert "FAIL: suite :: b.test (2 of 4)\n******************** TEST 'suite :: b.test' FAILED" in output


def test_tests_run_side_by_side(suite, run):
    meet = "RUN: touch %S/{0} && sh -c 'until test -e %S/{1}; do sleep 0.01; done'"
    done = run("-j2", "--timeout=60", suite({"a.test": meet.format("a", "b"), "b.test": meet.format("b", "a")}))
    assert done.returncode == 0


def test_a_parallelism_group_is_respected(suite, run):
    alone = "RUN: sh -c 'mkdir %S/lock && sleep 0.1 && rmdir %S/lock'"
    config = "lit_config.parallelism_groups['one'] = 1\nconfig.parallelism_group = 'one'"
    done = run("-j3", suite({f"{number}.test": alone for number in range(4)}, config))
    assert list(done.codes.values()) == ["PASS"] * 4


def test_update_tests_keeps_the_diff_updater_of_lit(suite, run):
    folder = suite({"a.test": "RUN: echo new > %t\nRUN: diff %t %S/a.expected", "a.expected": "old\n"})
    assert run("--update-tests", folder).codes == {"a.test": "FAIL"}
    assert (folder / "a.expected").read_text() == "new\n"


def test_a_timeout_beyond_any_timer_is_none(suite, run):
    assert run(f"--timeout={10**14}", suite({"a.test": "RUN: true"})).codes == {"a.test": "PASS"}
