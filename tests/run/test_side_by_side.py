"""The RUN lines of one test on idle cores. The tool may write nothing, so it prints when it began and ended."""

import re

import pytest

# Its arguments are commands.
TOOL = """\
#!/bin/sh
echo "began $(date +%s%N)"
while [ $# -gt 0 ]; do eval "$1"; shift; done
echo "ended $(date +%s%N)"
"""


@pytest.fixture
def spread(suite, run):
    """Runs tests of the given lines. `.most` is the number of tools that ran at once."""

    def run_lines(*tests, flags=("-j4",), config=""):
        files = {f"{at}.test": "".join(f"RUN: {line}\n" for line in lines) for at, lines in enumerate(tests)}
        folder = suite({**files, "bin/opt": TOOL}, config)
        done = run(*flags, f"--path={folder}/bin", folder)
        running = done.most = 0
        for _, event in sorted(pair[::-1] for pair in re.findall(r"(began|ended) (\d+)", str(done.outputs))):
            running += 1 if event == "began" else -1
            done.most = max(done.most, running)
        done.logs = {name: re.sub(r"(began|ended) \d+", "", log) for name, log in done.outputs.items()}
        return done

    return run_lines


@pytest.mark.parametrize("in_bash", [False, True])
def test_j_bounds_the_lines_of_all_tests(spread, in_bash):
    lines = ["opt 'sleep 0.7' < %s 2> /dev/null | sort"] * 3
    done = spread(lines, lines, flags=["-j3"], config=f"config.test_format = lit.formats.ShTest({in_bash})")
    assert (set(done.codes.values()), done.most) == ({"PASS"}, 3)


def test_the_output_and_the_verdict_are_those_of_running_in_order(spread):
    lines = ["cd %S", "opt 'sleep 0.7'", "opt | not false", "opt 'exit 3'", "opt 'exit 4'", "opt"]
    in_order, spread_out = spread(lines, flags=["-j1"]), spread(lines, flags=["-j8"])
    assert in_order.most == 1 < spread_out.most
    assert (spread_out.codes, spread_out.logs) == (in_order.codes, in_order.logs)
    assert spread_out.outputs["0.test"].startswith("Exit Code: 3")


def test_a_line_after_a_failure_is_not_waited_for(spread):
    assert spread(["opt 'exit 1'", "opt 'sleep 100000'"]).codes == {"0.test": "FAIL"}


def test_a_line_sees_what_an_earlier_one_did_unannounced(spread):
    pairs = [
        ("opt 'sleep 0.2' 'echo once >> a'", "opt 'test \"$(cat a)\" = once || exit 1'"),
        ("opt 'sleep 0.2' 'mkdir b 2> /dev/null || true'", "opt 'cd b || exit 1'"),
        ("opt 'sleep 0.2' 'chmod +x 2.test'", "opt 'test -x 2.test || exit 1'"),
        ("opt 'test ! -e c || exit 1' 'sleep 0.2' 'test ! -e c || exit 1'", "opt 'touch c'"),
        ("opt '(sleep 0.2; touch d) > /dev/null 2>&1 &'", "opt 'until [ -e d ]; do sleep 0.1; done'"),
        ("opt 'sleep 0.2' && export A=1", "opt 'test \"$A\" = 1 || exit 1'"),
    ]
    assert set(spread(*pairs, flags=["-j12"]).codes.values()) == {"PASS"}


@pytest.mark.parametrize(
    "config",
    ["lit_config.parallelism_groups['g'] = 1; config.parallelism_group = 'g'", "config.maxIndividualTestTime = 99"],
)
def test_a_group_or_a_timeout_keeps_the_lines_in_order(spread, config):
    assert spread(["opt 'sleep 0.2'", "opt"], config=config).most == 1
