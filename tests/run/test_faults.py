"""Timeouts, interrupts and dying workers."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

# Leaves its session and its parent, as a daemon does, and writes down who it is.
ESCAPE = """\
import os, sys, time
if os.fork() == 0:
    if "daemon" in sys.argv:
        os.setsid()
    if os.fork() == 0:
        with open(sys.argv[1] + ".new", "w") as file:
            file.write(str(os.getpid()))
        os.rename(file.name, sys.argv[1])
        time.sleep(100)
    os._exit(0)
time.sleep(100)
"""


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.02)
    return False


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_timeout_stops_the_whole_tree_and_nothing_else(suite, run):
    hang = "RUN: %python %S/escape.py %S/pid daemon | FileCheck %s\nCHECK: x"
    folder = suite({"a.test": hang, "b.test": "RUN: true", "escape.py": ESCAPE})
    done = run("-j1", "--timeout=3", folder)
    assert done.codes == {"a.test": "TIMEOUT", "b.test": "PASS"}
    assert "escape.py" in done.outputs["a.test"]
    assert eventually(lambda: has_ended(folder / "pid"))


@pytest.mark.parametrize("blocked", ["", "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])"])
def test_a_timeout_stops_work_inside_the_worker(suite, run, blocked):
    runaway = "RUN: echo aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa > %t\nRUN: diff -I '(a*)*b' %t %t"
    folder = suite({"a.test": runaway, "b.test": "RUN: true"}, f"import signal\n{blocked}")
    assert run("-j1", "--timeout=1", folder).codes == {"a.test": "TIMEOUT", "b.test": "PASS"}


def test_a_killed_worker_costs_one_test(suite, run):
    done = run("-j1", suite({"a.test": "RUN: sh -c 'kill -9 $PPID'", "b.test": "RUN: true", "c.test": "RUN: true"}))
    assert done.codes == {"a.test": "UNRESOLVED", "b.test": "PASS", "c.test": "PASS"}
    assert "killed by signal 9" in done.outputs["a.test"]


def test_max_time_skips_what_is_left(suite, run):
    done = run("-j1", "--max-time=1", suite({"a.test": "RUN: sleep 100", "b.test": "RUN: true"}))
    assert "reached timeout, skipping remaining tests" in done.stderr
    assert "Skipped: 2" in done.stdout


@pytest.mark.parametrize(
    ("number", "how"),
    [(signal.SIGINT, "daemon"), (signal.SIGTERM, "daemon"), (signal.SIGHUP, "daemon"), (signal.SIGKILL, "")],
)
def test_no_process_outlives_an_interrupted_run(suite, number, how):
    folder = suite({"a.test": "RUN: true", "b.test": f"RUN: %python %S/escape.py %S/pid {how}", "escape.py": ESCAPE})
    with subprocess.Popen(
        [sys.executable, "-m", "litcheck", "run", "-j1", folder],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={"TMPDIR": str(folder.parent), "PATH": "/usr/bin:/bin"},
        # A shell's background job inherits an ignored SIGINT, and nohup's an ignored SIGHUP.
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        assert eventually((folder / "pid").exists)
        process.send_signal(number)
        output = process.communicate(timeout=60)[0]
    assert eventually(lambda: has_ended(folder / "pid"))
    if number != signal.SIGKILL:
        assert process.returncode == 130
        assert "Passed : 1" in output
        assert "Skipped: 1" in output
        assert not list(folder.parent.glob("litcheck-*"))


def test_a_substitution_that_is_no_regex(suite, run):
    done = run(suite({"a.test": "RUN: true"}, config="config.substitutions.append(('%x(', 'a'))"))
    assert done.codes == {"a.test": "UNRESOLVED"}
    assert "RUN at line 1: the substitution '%x(' is no regex" in done.outputs["a.test"]


def test_lit_opts_with_an_open_quote(suite, litcheck):
    done = litcheck("run", suite({"a.test": "RUN: true"}), env={"LIT_OPTS": '"'})
    assert done.returncode == 2 and "LIT_OPTS cannot be split" in done.stderr


def test_lines_that_end_in_a_carriage_return_are_named_as_the_cause(suite, run):
    done = run(suite({"a.test": b"RUN: echo a | FileCheck %s\rCHECK: a\r"}))
    assert done.returncode == 1 and "bare carriage return" in done.outputs["a.test"]


def test_a_full_disk_fails_the_line_that_writes_to_it(suite, run):
    done = run(suite({"a.test": "RUN: cat %s > /dev/full"}))
    assert done.codes == {"a.test": "FAIL"} and "No space left" in done.outputs["a.test"]


def test_a_full_disk_under_litchecks_own_output(suite):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "litcheck", "run", suite({"a.test": "RUN: true"})]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr == "litcheck: error: [Errno 28] No space left on device\n"
