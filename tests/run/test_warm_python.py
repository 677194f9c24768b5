"""A Python tool that is forked from a server behaves as one that is started afresh."""

import re
import sys

import psutil
import pytest

SCRIPT = f"""\
#!{sys.executable}
import sys
from tool_main import main
if __name__ == "__main__":
    sys.exit(main())
"""
# The tool runs the Python that it is given. `LOADED_IN` is the process that imported it.
TOOL = """\
import os, posix, sys
from sys import stdout
LOADED_IN, REGISTRY, SETTING = posix.getpid(), [], None
class Base: pass
def is_warm():
    return LOADED_IN != os.getpid()
def main():
    try:
        exec(sys.argv[1], globals())
    except (AssertionError, AttributeError) as error:
        sys.exit(repr(error))
"""
WARM_UP = "RUN: tool pass\n"
IS_WARM = "RUN: tool 'assert is_warm()'\n"


@pytest.fixture
def verdicts(suite, run):
    """Runs the scripts in order on one worker, after a test that starts the tool's server."""

    def run_scripts(*scripts, tool=TOOL, script=SCRIPT, files=None, flags=()):
        tests = {f"{number:02}.test": text for number, text in enumerate([WARM_UP * 2, *scripts])}
        folder = suite({"bin/tool": script, "bin/tool_main.py": tool, **(files or {}), **tests})
        run_scripts.done = run("-j1", "--order=lexical", f"--path={folder}/bin", *flags, folder)
        return [run_scripts.done.codes[name] for name in list(tests)[1:]]

    return run_scripts


def test_a_console_script_is_warm_from_its_second_command(verdicts):
    assert verdicts(IS_WARM) == ["PASS"]
    assert verdicts(IS_WARM, flags=["--no-warm"]) == ["FAIL"]


def test_a_console_script_with_a_long_shebang(verdicts):
    long_shebang = f"""#!/bin/sh\n'''exec' "{sys.executable}" "$0" "$@"\n' '''\n"""
    assert verdicts(IS_WARM, script=long_shebang + SCRIPT.partition("\n")[2]) == ["PASS"]


def test_another_script_is_warm_when_it_is_named(verdicts):
    script = f"#!{sys.executable}\nimport tool_main\ntool_main.main()\n"
    assert verdicts(IS_WARM, script=script) == ["FAIL"]
    assert verdicts(IS_WARM, script=script, flags=["--warm=tool"]) == ["PASS"]
    assert verdicts(IS_WARM, script=script, files={"litcheck.yaml": "warm: [tool]"}) == ["PASS"]


SAME_EITHER_WAY = [
    "print(sys.argv[0], sys.argv[2:], sys.path, sys.orig_argv[1:], os.getcwd(), os.umask(0), dict(os.environ))",
    "print(sorted(os.listdir('/proc/self/fd')), sys.stdin.read(), sys.stdin.seekable(), stdout.name)",
    "import __main__; print(__main__.__file__, __main__.__spec__, file=stdout)",
    "import signal; print([signal.getsignal(n) for n in (2, 13, 14, 17)], signal.pthread_sigmask(0, []))",
    "import gc; print(gc.isenabled(), stdout.tell(), stdout.encoding, stdout.line_buffering)",
    "sys.exit(3)",
    "sys.exit(-1)",
    "sys.exit('a message')",
    "raise ValueError('with a trace')",
    "raise KeyboardInterrupt",
    "print('lost'); os.kill(os.getpid(), 9)",
    "import atexit; atexit.register(print, 'at exit')",
    "import threading; threading.Timer(0.05, print, ['late']).start()",
    "unclosed = open('/dev/stdout', 'a'); unclosed.write('never flushed')",
    "last = type('Last', (), {'__del__': lambda self: os.write(1, b'finalised')})()",
    "import ctypes; ctypes.CDLL(None).puts(b'buffered in C')",
    "print('unwritable'); os.close(1)",
]


def test_a_forked_command_does_what_a_spawned_one_does(verdicts, tmp_path):
    test = "RUN: mkdir -p %t && cd %t && umask 027\nRUN: tool 'print(is_warm())' > %S/how\n"
    for number, code in enumerate(SAME_EITHER_WAY):
        call = f"tool \"{code}\" 'a b' '' é &> %S/out{number}"
        test += f"RUN: echo input | {call} || echo failed >> %S/out{number}\n"
        test += f'RUN: not tool "{code}" < %s &> /dev/null || echo no plain failure >> %S/out{number}\n'
    results = {}
    for flags in ([], ["--no-warm"]):
        assert verdicts(test, flags=flags) == ["PASS"]
        outputs = [(tmp_path / f"suite/out{number}").read_text() for number in range(len(SAME_EITHER_WAY))]
        results[(tmp_path / "suite/how").read_text()] = [re.sub(r"litcheck-\w+(/tools-\w+)?", "", o) for o in outputs]
    assert results["True\n"] == results["False\n"]


def test_no_state_passes_between_commands(verdicts):
    change = "RUN: tool \"REGISTRY.append(1); os.environ['A'] = '1'; os.chdir('/')\"\n"
    look = "RUN: tool \"assert is_warm() and not REGISTRY and 'A' not in os.environ and os.getcwd() != '/'\""
    assert verdicts(change * 3, look) == ["PASS", "PASS"]


LAZY = {
    "bin/pkg/__init__.py": "",
    "bin/pkg/base.py": "import time\nLOADED_AT = time.time_ns()",
    "bin/pkg/lazy.py": "import pkg.base",
}
LOADS_LAZY = "RUN: tool 'import pkg.lazy'\n" * 5
IS_PRELOADED = "RUN: tool 'import time; now = time.time_ns(); import pkg.lazy; assert pkg.base.LOADED_AT < now'"


def test_lazy_imports_are_learnt_but_stay_out_of_sight(verdicts):
    forgets = "RUN: tool 'import pkg; pkg.lazy'"
    unseen = "RUN: tool \"import pkg.base; assert 'pkg.lazy' not in sys.modules and not hasattr(pkg, 'lazy')\""
    findable = "RUN: tool \"import importlib.util as u; assert u.find_spec('pkg').origin.endswith('.py')\""
    got = verdicts(LOADS_LAZY, IS_PRELOADED, forgets, unseen, findable, files=LAZY)
    assert got == ["PASS", "PASS", "FAIL", "PASS", "PASS"]


@pytest.mark.parametrize(
    ("effect", "shows"),
    [
        ("tool_main.REGISTRY.append(1)", "REGISTRY"),
        ("tool_main.SETTING = 1", "SETTING"),
        ("tool_main.Base.patched = 1", "hasattr(Base, 'patched')"),
        ("os.environ['SET'] = '1'", "os.getenv('SET')"),
        ("sys.path.append('/added')", "'/added' in sys.path"),
    ],
)
def test_an_import_with_an_effect_is_left_to_each_command(verdicts, effect, shows):
    files = {**LAZY, "bin/plugin.py": f"import os, sys, tool_main\n{effect}"}
    loads = f'RUN: tool "import plugin, pkg.lazy; assert {shows}"\n' * 7
    forgets = f'RUN: tool "assert {shows}"'
    assert verdicts(loads, forgets, IS_PRELOADED, files=files) == ["PASS", "FAIL", "PASS"]


def test_a_tool_that_lists_subclasses_learns_nothing(verdicts):
    tool = TOOL + "def plugins():\n    return Base.__subclasses__()\n"
    files = {"bin/plugin.py": "import tool_main\nclass Plugin(tool_main.Base): pass"}
    loads = "RUN: tool 'import plugin'\n" * 7
    assert verdicts(loads, "RUN: tool 'assert plugins()'", IS_WARM, tool=tool, files=files) == ["PASS", "FAIL", "PASS"]


@pytest.mark.parametrize("noise", ["print('hello')", "import warnings; warnings.warn('hello', DeprecationWarning)"])
def test_what_an_import_says_is_said_by_every_command(verdicts, noise):
    command = "RUN: tool \"import warnings; warnings.simplefilter('default'); import loud\" 2>&1 | grep hello\n"
    assert verdicts(command * 7, files={"bin/loud.py": noise}) == ["PASS"]


def test_a_module_of_the_tests_own_wins_over_a_learnt_one(verdicts):
    own = "RUN: tool \"sys.path.insert(0, '%S/own'); import pkg; assert pkg.OWN\"\n"
    assert verdicts(LOADS_LAZY, own * 7, files={**LAZY, "own/pkg.py": "OWN = True"}) == ["PASS", "PASS"]


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("import threading, time; threading.Thread(target=time.sleep, args=[99], daemon=True).start()", "threads"),
        ("print('hello')", "writes output"),
        ("VERBOSE = '-v' in sys.argv", "reads its arguments"),
        ("from sys import argv", "reads its arguments"),
        ("HOME = os.path.abspath('.')", "working folder"),
        ("os.path.exists('tool.ini')", "working folder"),
        ("os.getenv('LIT_CURRENT_TESTCASE')", "the name of the test"),
        ("KEPT = open(__file__)", "leaves a file open"),
        ("import random; random.seed(1)", "random numbers"),
        ("sys.stdin.read()", "reads its input"),
    ],
)
def test_a_tool_whose_import_cannot_be_shared_is_spawned(verdicts, statement, reason):
    assert verdicts("RUN: tool 'assert not is_warm()'\n" * 2, tool=TOOL + statement) == ["PASS"]
    notes = [line for line in verdicts.done.stdout.splitlines() if "tool is started afresh" in line]
    assert len(notes) == 1
    assert reason in notes[0]


def test_a_variable_that_is_read_at_import_is_the_commands_own(verdicts):
    script = "".join(f"RUN: env A={value} tool 'assert A == {value}'\n" for value in (1, 1, 1, 2, 2, 2))
    assert verdicts(script, tool=TOOL + "A = int(os.getenv('A', 0))") == ["PASS"]


def test_limits_are_honoured(verdicts):
    assert verdicts("RUN: ulimit -n 77\nRUN: tool 'assert os.sysconf(\"SC_OPEN_MAX\") == 77'") == ["PASS"]


def test_a_module_that_changes_during_the_run_is_loaded_again(verdicts):
    change = "RUN: echo 'SETTING = 12' >> %S/bin/tool_main.py\n" + "RUN: tool 'assert SETTING == 12'\n" * 2
    assert verdicts(change, IS_WARM) == ["PASS", "PASS"]


def test_a_test_that_compares_two_runs_is_cold(verdicts):
    twice = "RUN: tool 'print(hash(\"a\"))' > %t.1\nRUN: tool 'print(hash(\"a\"))' > %t.2\nRUN: {} %t.1 %t.2"
    assert verdicts(twice.format("diff"), twice.format("cmp")) == ["FAIL", "FAIL"]


def test_a_test_that_fails_only_when_warm_is_flaky(verdicts):
    assert verdicts("RUN: mkdir %t\nRUN: tool 'assert not is_warm()'") == ["FLAKYPASS"]
    assert "line 2 failed with warm tools" in verdicts.done.outputs["01.test"]


def test_a_second_attempt_does_not_pass_on_what_the_first_left(verdicts):
    assert verdicts("RUN: tool 'print(1)' >> %t\nRUN: wc -l < %t | grep 2") == ["FAIL"]


def test_an_expected_failure_that_passes_only_when_warm_is_still_one(verdicts):
    assert verdicts(f"XFAIL: *\n{IS_WARM}") == ["XFAIL"]


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ("os.abort()", "FAIL"),
        ("import time; time.sleep(100)", "TIMEOUT"),
        ("is_warm() and os.kill(os.getppid(), 9)", "FLAKYPASS"),
        ("os.kill(os.getppid(), 9)", "UNRESOLVED"),
    ],
)
def test_a_tool_that_misbehaves_costs_one_test(verdicts, code, verdict):
    assert verdicts(f"RUN: tool '{code}'", WARM_UP + IS_WARM, flags=["--timeout=4"]) == [verdict, "PASS"]


def test_no_server_outlives_the_run(verdicts, tmp_path):
    assert verdicts("RUN: tool 'assert is_warm(); print(LOADED_IN)' > %S/pid") == ["PASS"]
    assert not psutil.pid_exists(int((tmp_path / "suite/pid").read_text()))
