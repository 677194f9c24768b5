"""What a run looks like in a pipe and on a terminal."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

TABLE = """
Target   passed   failed
GFX8          1        1
GFX7          2        0
GFX9          2        0
"""


@pytest.fixture
def on_terminal(tmp_path):
    def run(*arguments, **env):
        ours, theirs = pty.openpty()
        inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "GITHUB_ACTIONS")}
        command = [sys.executable, "-m", "litcheck", "run", "-j1", "--order=lexical", *arguments]
        env = {**inherited, "TERM": "xterm", "COLUMNS": "100", **env}
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=theirs, stderr=theirs):
            os.close(theirs)
            shown = b""
            with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
                while more := terminal.read(4096):
                    shown += more
        return shown.decode().replace("\r\n", "\n")

    return run


def without_colour(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_a_terminal_gets_a_bar_coloured_failures_and_a_table(on_terminal, suite, fresh_and_stale):
    shown = on_terminal(suite({**fresh_and_stale, "z.test": "REQUIRES: away\nRUN: true"}))
    assert "\x1b[31m%y = shl i32 %x, \x1b[0m\x1b[7;31m7\x1b[0m" in shown
    assert "\x1b[32m%y = shl i32 %x, \x1b[0m\x1b[7;32m1\x1b[0m" in shown
    text = without_colour(shown)
    assert text.index("0/3") < text.index("FAIL: suite :: stale.ll (2 of 3)\n") < text.index("1 failed")
    assert "PASS:" not in text
    assert re.search(r"\nGFX8 +1 +1 +0\n", text)
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l"), "the cursor is left hidden"


def test_the_flags_of_lit_work_on_a_terminal(on_terminal, suite):
    folder = suite({"a.test": "RUN: echo said"})
    shown = without_colour(on_terminal("-a", "--no-progress-bar", folder))
    assert "PASS: suite :: a.test (1 of 1)\n" in shown
    assert "# | said" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
@pytest.mark.parametrize("flags", [[], ["-s"]])
def test_a_terminal_can_ask_for_plain_lines(on_terminal, suite, env, flags):
    shown = on_terminal(*flags, suite({"a.test": "RUN: true", "b.test": "RUN: false"}), **env)
    assert "\x1b" not in shown
    assert "\nFAIL: suite :: b.test (2 of 2)\n" in shown
    assert ("\nPASS: suite :: a.test (1 of 2)\n" in shown) == (not flags)


def test_a_pipe_gets_plain_lines_and_the_table(litcheck, suite, fresh_and_stale):
    shown = litcheck("run", suite(fresh_and_stale)).stdout
    assert "\x1b" not in shown
    assert shown.endswith(TABLE)


@pytest.mark.parametrize(
    ("flags", "passes", "log", "explanation"),
    [([], 1, 0, 1), (["-v"], 1, 1, 1), (["-a"], 1, 2, 1), (["-s"], 0, 0, 1), (["-sv"], 0, 1, 1), (["-q"], 0, 0, 0)],
)
def test_the_flags_of_lit_choose_what_is_shown(litcheck, suite, flags, passes, log, explanation):
    shown = litcheck("run", *flags, suite({"a.test": "RUN: true", "b.test": "RUN: false"})).stdout
    assert len(re.findall(r"^FAIL: suite :: b.test \(\d of 2\)$", shown, re.MULTILINE)) == 1
    assert [shown.count(text) for text in ("PASS: ", "Exit Code: ", "reproduce: ")] == [passes, log, explanation]


def test_the_table_keeps_the_failing_targets_of_many_and_counts_every_failure(litcheck, suite):
    passing = "".join(f"RUN: echo x | FileCheck %s --check-prefix=T{n}\nT{n}: x\n" for n in range(30))
    checked = "RUN: echo x | FileCheck %s --check-prefix=Z\nZ: y\n"
    files = {"a.test": passing, "b.test": checked, "c.test": f"XFAIL: *\n{checked}", "d.test": "XFAIL: *\nRUN: true"}
    table = litcheck("run", suite(files)).stdout.rpartition("\n\n")[2]
    rows = {line[:11].strip(): line[11:].split() for line in table.splitlines()}
    assert rows["Prefix"] == ["passed", "failed", "xfail"]
    assert (rows["Z"], rows["(19 more)"], rows["(no target)"]) == (["0", "1", "1"], ["19", "0", "0"], ["0", "1", "0"])


def test_an_odd_name_does_not_spoil_the_next_run(litcheck, suite, hostile):
    folder = suite(hostile)
    assert [litcheck("run", folder).returncode for _ in range(2)] == [1, 1]


def test_a_plain_run_imports_nothing_for_terminals_pages_or_failures(litcheck, suite):
    imports = litcheck("run", suite({"a.test": "RUN: true"}), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "litcheck_harness.reports.screen" in imports
    assert not re.search(r"\| +(rich|jinja2|pytest|harness.reports.explain)\b", imports)
