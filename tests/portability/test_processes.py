"""Verdicts beside stock lit's on the same system, and the ends of processes."""

import json
import subprocess
import sys
import time

import psutil
import pytest

CONFIG = """\
import sys
import lit.formats
config.name, config.suffixes, config.test_format = "s", [".test"], lit.formats.ShTest()
config.substitutions.append(("%python", f"{sys.executable} -S"))
"""
PRINT = "%python -c 'import sys; print(*sys.argv[1:])'"
TESTS = {
    "paths": f"RUN: {PRINT} %s %/s | FileCheck %s -DS=%s -DT=%/s --match-full-lines\nCHECK: [[S]] [[T]]",
    "quotes": f"RUN: {PRINT} 'a \"b\" [c];' '' \"d\\\\\" | FileCheck %s --strict-whitespace\n"
    'CHECK: a "b" [c];  d\\{{$}}',
    "backslash": f"RUN: {PRINT} a\\b | FileCheck %s\nCHECK: {{{{^}}}}ab",
    "null": "RUN: %python -c 'import sys; open(sys.argv[1], \"w\")' /dev/null > /dev/null\nRUN: count 0 < /dev/null",
    "early_builtin": "RUN: echo one > %t && echo two >> %t\nRUN: cat %t | FileCheck %s 2>&1 | count 0\nCHECK: two",
    "mismatch": "RUN: echo one > %t\nRUN: FileCheck %s --input-file %t\nCHECK: two",
    "crash": "RUN: not %python -c 'import os; os.abort()'",
    "pipefail": "RUN: %python -c 'print(1); raise SystemExit(1)' | count 1",
    "missing": "RUN: not no-such-program",
    # More than a pipe holds, through the worker to PyPI's program. Only that one knows this flag.
    "large": 'RUN: %python -c \'print("x" * 600000); print("end")\' | filecheck --reject-empty-vars %s\n// CHECK: end',
}
SLEEPER = """\
import os, subprocess, sys, time
if len(sys.argv) == 2:  # It leaves an orphan, which holds its output open.
    subprocess.Popen([sys.executable, "-S", __file__, sys.argv[1], "orphan"])
else:
    with open(sys.argv[1] + ".new", "w") as file:
        file.write(str(os.getpid()))
    os.rename(sys.argv[1] + ".new", sys.argv[1])
    time.sleep(200)
"""


def codes(path):
    return {test["name"].split(" :: ")[1]: test["code"] for test in json.loads(path.read_bytes())["tests"]}


def eventually(condition):
    until = time.monotonic() + 60
    while not condition() and time.monotonic() < until:
        time.sleep(0.05)
    return condition()


def has_ended(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_verdicts_are_those_of_lit(litcheck, lit, write, program, tmp_path):
    write({"suite/lit.cfg.py": CONFIG, **{f"suite/{name}.test": f"{text}\n" for name, text in TESTS.items()}})
    checker = program("filecheck", "-m", "filecheck")
    assert litcheck("run", "-j2", "--path=bin", "-o", "ours.json", "suite").returncode == 1
    # lit cannot tell the two FileChecks apart where names have no case, so it is given the path of PyPI's.
    write({"suite/large.test": TESTS["large"].replace("filecheck", checker.as_posix())})
    assert litcheck("shims", "shims").returncode == 0
    subprocess.run(
        [*lit, "-j2", f"--path={tmp_path / 'shims'}", "-o", "lit.json", "suite"], cwd=tmp_path, capture_output=True
    )
    ours = codes(tmp_path / "ours.json")
    assert ours == codes(tmp_path / "lit.json")
    # On Windows a backslash is no escape, and lit's `not` takes `abort` for a plain failure.
    failing = {"mismatch", "pipefail", "missing", "backslash" if sys.platform == "win32" else "crash"}
    assert ours == {f"{name}.test": "FAIL" if name in failing else "PASS" for name in TESTS}


def test_a_timeout_ends_an_orphan(litcheck, write, tmp_path):
    write(
        {
            "suite/lit.cfg.py": CONFIG,
            "suite/sleeper.py": SLEEPER,
            "suite/a/lit.local.cfg": "config.maxIndividualTestTime = 5\n",
            "suite/a/a.test": "RUN: %python %S/../sleeper.py %S/../pid | count 0\n",
            # A worker that outlives a timeout still works, and nothing of the earlier test is left.
            "suite/b.test": "RUN: %python %S/ended.py\n",
            "suite/ended.py": f"import site, sys\nsys.path += {sys.path!a}\nimport psutil\n"
            "pid = int(open(__file__.replace('ended.py', 'pid')).read())\n"
            "sys.exit(psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)\n",
        }
    )
    litcheck("run", "-j1", "--order=lexical", "-o", "ours.json", "suite")
    assert codes(tmp_path / "ours.json") == {"a/a.test": "TIMEOUT", "b.test": "PASS"}


def test_a_deadline_stops_a_regex_that_keeps_other_threads_waiting():
    code = """if True:
        import re
        from litcheck_harness.system.deadline import Deadline, TimeIsUp
        try:
            with Deadline(1):
                re.match("(a|a)*b", "a" * 99)
        except TimeIsUp:
            print("stopped")
        """
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60).stdout.strip() == b"stopped"


@pytest.mark.parametrize("how", ["killed", "interrupted"])
def test_every_process_ends_with_litcheck(how, write, tmp_path):
    write({"lit.cfg.py": CONFIG, "sleeper.py": SLEEPER, "a.test": "RUN: %python %S/sleeper.py %S/pid\n"})
    # The thread stands in for the user's Ctrl-C, which Windows cannot send to one process.
    code = """if True:
        import signal, sys, threading
        from litcheck.cli import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt():
            sys.stdin.buffer.raw.read(1)
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        threading.Thread(target=interrupt, daemon=True).start()
        sys.exit(main())
        """
    command = [sys.executable, "-c", code, "run", "a.test"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        assert eventually((tmp_path / "pid").exists)
        if how == "killed":
            process.kill()
        errors = process.communicate(timeout=60)[1]
    assert eventually(lambda: has_ended(tmp_path / "pid"))
    if how == "interrupted":
        assert (process.returncode, errors.strip()) == (130, b"interrupted by user, skipping remaining tests")


def test_a_configuration_that_cannot_be_pickled_gets_one_message(litcheck, write):
    write({"lit.cfg.py": CONFIG + "config.helper = lambda: 0\n", "a.test": "RUN: echo\n", "b.test": "RUN: echo\n"})
    done = litcheck("run", ".")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "configuration must be picklable" in done.stderr
