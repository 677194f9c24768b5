"""Timeouts, interrupts and dying workers."""

import os
import pty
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


def test_tests_that_want_the_terminal_get_it_in_turn(suite):
    modes = "RUN: sh -c 'stty -echo < /dev/tty && stty echo < /dev/tty'"
    folder = suite({"a.test": modes, "b.test": modes, "c.test": "RUN: bash --norc -i -c true", "d.test": modes})
    terminal, its_end = pty.openpty()
    command = [sys.executable, "-m", "litcheck", "run", "-j2", "--timeout=60", folder]
    assert subprocess.run(command, preexec_fn=lambda: os.login_tty(its_end), timeout=200).returncode == 0
    os.close(terminal)
    os.close(its_end)


def test_ctrl_c_ends_the_run_while_a_test_has_the_terminal(suite):
    folder = suite({"a.test": "RUN: sh -c 'stty -echo < /dev/tty; touch %S/began; sleep 100'", "b.test": "RUN: true"})
    terminal, its_end = pty.openpty()

    def attach():
        os.login_tty(its_end)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([sys.executable, "-m", "litcheck", "run", "-j1", folder], preexec_fn=attach) as process:
        assert eventually((folder / "began").exists)
        os.write(terminal, b"\x03")
        assert process.wait(timeout=60) == 130
    os.close(terminal)
    os.close(its_end)


@pytest.mark.parametrize("in_bash", [False, True])
def test_filecheck_opens_its_file_without_waiting_for_the_pipeline(suite, run, in_bash):
    text = "RUN: sh -c 'sleep 2; echo a > %t' | FileCheck %s --input-file=%t\nCHECK: a"
    folder = suite({"a.test": text}, f"config.test_format = lit.formats.ShTest({in_bash})")
    assert run("--filecheck=builtin", folder).codes == {"a.test": "FAIL"}


@pytest.mark.parametrize(("flags", "code"), [([], "FAIL"), (["--filecheck=builtin"], "UNRESOLVED")])
def test_a_limit_of_the_builtin_filecheck_is_no_verdict(suite, run, llvm_bin, flags, code):
    lines = ["echo a | not FileCheck %s", "echo a | not FileCheck %s | cat", "echo a | not sh -c 'FileCheck %s'"]
    check = "CHECK: {{" + "(" * 101 + "a" + ")" * 101 + "}}"
    folder = suite({f"{place}.test": f"RUN: {line}\n{check}" for place, line in enumerate(lines)})
    assert list(run(f"--path={llvm_bin}", *flags, folder).codes.values()) == [code] * 3


def test_filecheck_says_when_it_is_out_of_memory(tmp_path):
    (tmp_path / "checks").write_text("CHECK: y")
    script = 'ulimit -v 200000; yes | "$0" -m litcheck filecheck checks'
    done = subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "FileCheck error: out of memory\n")


@pytest.mark.parametrize(
    "name", ["lit.formats.ShTest.execute", "config.test_format.execute", "lit.TestRunner._runShTest"]
)
def test_a_configuration_may_replace_how_lit_runs_a_test(suite, run, name):
    config = f"import lit.Test\n{name} = lambda *_, lit=lit: lit.Test.Result(lit.Test.FAIL, 'replaced')"
    assert run(suite({"a.test": "RUN: true"}, config)).outputs == {"a.test": "replaced"}


def test_a_kernel_without_memfd_create(suite, run):
    config = "import os\ndef refuse(*_): raise OSError(38, 'Function not implemented')\nos.memfd_create = refuse"
    assert run(suite({"a.test": "RUN: echo a | grep a"}, config)).codes == {"a.test": "PASS"}


@pytest.mark.parametrize("in_bash", [False, True])
def test_accents_under_an_ascii_locale(suite, run, in_bash):
    lines = "RUN: echo é > %t\nRUN: FileCheck %s < %t\n"
    files = {"a.test": f"{lines}CHECK: é", "b.test": f"{lines}CHECK: è", "c.test": "RUN: echo é"}
    folder = suite(files, f"config.test_format = lit.formats.ShTest({in_bash})")
    done = run("-a", folder, env={"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"})
    assert done.codes == {"a.test": "PASS", "b.test": "FAIL", "c.test": "PASS"}


def test_a_record_of_times_that_is_not_text(suite, run):
    folder = suite({"a.test": "RUN: true", ".lit_test_times.txt": b"1 \xff\xfe\n"})
    assert run(folder).returncode == 0
