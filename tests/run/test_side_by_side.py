"""The RUN lines of one test on idle cores. The tool is compiled here, and notes how many of its kind run at once."""

import shutil
import subprocess

import pytest

TOOL = r"""
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* -meet=N waits until N have started, -rest=N sleeps for N milliseconds, -status=N is the exit status. */
int main(int count, char **words) {
  int log = open(LOG, O_WRONLY | O_APPEND | O_CREAT, 0600), status = 0, number;
  write(log, "(", 1);
  for (int at = 1; at < count; at++) {
    if (sscanf(words[at], "-meet=%d", &number))
      for (int tries = 0; tries < 3000 && lseek(log, 0, SEEK_END) < number; tries++) usleep(10000);
    if (sscanf(words[at], "-rest=%d", &number)) usleep(1000 * number);
    sscanf(words[at], "-status=%d", &status);
    if (words[at][0] == '-') puts(words[at]);
  }
  write(log, ")", 1);
  return status;
}
"""


@pytest.fixture
def spread(suite, run, tmp_path):
    """Runs tests of the given lines. `.most` is the number of tools that ran at once."""
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    log, tool = tmp_path / "log", tmp_path / "bin/opt"
    tool.parent.mkdir()
    subprocess.run(["cc", "-w", f'-DLOG="{log}"', "-xc", "-", "-o", tool], input=TOOL, text=True, check=True)

    def run_lines(*tests, flags=("-j4",), config=""):
        log.write_text("")
        files = {f"{at}.test": "".join(f"RUN: {line}\n" for line in lines) for at, lines in enumerate(tests)}
        done = run(*flags, f"--path={tool.parent}", suite(files, config))
        done.log = log.read_text()
        done.most = max(done.log[:end].count("(") - done.log[:end].count(")") for end in range(len(done.log) + 1))
        return done

    return run_lines


@pytest.mark.parametrize("in_bash", [False, True])
def test_j_bounds_the_lines_of_all_tests(spread, in_bash):
    lines = ["opt -meet=3 -rest=20 -passes=a < %s 2>&1 | count 3"] * 4
    done = spread(lines, lines, flags=["-j3"], config=f"config.test_format = lit.formats.ShTest({in_bash})")
    assert (set(done.codes.values()), done.most, len(done.log)) == ({"PASS"}, 3, 16)


def test_the_output_and_the_verdict_are_those_of_running_in_order(spread):
    lines = ["cd %S", "opt -rest=200", "not opt -status=1", "opt -rest=100 -status=3", "opt -status=4", "opt"]
    in_order, spread_out = spread(lines, flags=["-j1"]), spread(lines, flags=["-j8"])
    assert (in_order.most, len(spread_out.log)) == (1, 10)
    assert (spread_out.codes, spread_out.outputs) == (in_order.codes, in_order.outputs)
    assert spread_out.outputs["0.test"].startswith("Exit Code: 3")


def test_a_line_after_a_failure_is_not_waited_for(spread):
    done = spread(["opt -meet=2 -status=1", "opt -rest=200000"])
    assert (done.codes, done.log) == ({"0.test": "FAIL"}, "(()")


def test_lines_that_may_depend_on_each_other_run_in_order(spread, write):
    write({"suite/wrapped/opt": '#!/bin/sh\nexec opt "$@"\n'})
    for line in ["opt -o out", "opt > out", "opt -stats-file=s", "opt -passes=dot-cfg", "opt %t", "%S/wrapped/opt"]:
        assert spread([line.replace("opt", "opt -rest=100"), "opt"], flags=["-j2", "--no-warm"]).log == "()()", line


@pytest.mark.parametrize("reading", ["FileCheck %s --input-file=made", "FileCheck %s < %S/made", "FileCheck made"])
def test_a_line_that_reads_another_file_than_the_test_waits_for_its_turn(spread, write, reading):
    write({"suite/made": ""})
    assert spread(["opt -rest=100", f"opt | not {reading}"], flags=["-j2", "--no-warm"]).log == "()()"


@pytest.mark.parametrize(
    "config",
    ["lit_config.parallelism_groups['g'] = 1; config.parallelism_group = 'g'", "config.maxIndividualTestTime = 99"],
)
def test_a_group_or_a_timeout_keeps_the_lines_in_order(spread, config):
    assert spread(["opt -rest=100", "opt"], config=config).log == "()()"
