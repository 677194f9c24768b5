"""A Python tool that is forked from a server behaves as one that is started afresh."""

import os
import re
import shutil
import sys

import psutil
import pytest

# The tools may have another Python than litcheck.
PYTHON = os.environ.get("LITCHECK_TEST_PYTHON", sys.executable)
SCRIPT = f"""\
#!{PYTHON}
import sys
from tool_main import main
if __name__ == "__main__":
    sys.exit(main())
"""
# The tool runs the Python that it is given.
TOOL = """\
import os, sys
from sys import stdout
REGISTRY, SETTING = [], None
class Base: pass
def is_warm():
    with open(f'/proc/{os.getppid()}/cmdline') as parent:
        return 'python_server' in parent.read()
def main():
    try:
        exec(sys.argv[1], globals())
    except (AssertionError, AttributeError) as error:
        sys.exit(repr(error))
"""
STILL_TO_COME = ["RUN: :"] * 5  # No server is started for the last few tests.
WARM_UP = ["RUN: tool pass"] * 4
IS_WARM = "RUN: tool 'assert is_warm()'\n"


@pytest.fixture
def verdicts(suite, run, tmp_path):
    """Runs the scripts in order on one worker, after tests that start a server of the tool."""

    def run_scripts(*scripts, tool=TOOL, script=SCRIPT, files=None, flags=(), warm_up=WARM_UP):
        shutil.rmtree(tmp_path / "suite", ignore_errors=True)
        tests = {f"{number:03}.test": text for number, text in enumerate([*warm_up, *scripts, *STILL_TO_COME])}
        config = f"config.substitutions.insert(0, ('%python', {PYTHON!r}))"
        folder = suite({"bin/tool": script, "bin/tool_main.py": tool, **(files or {}), **tests}, config)
        run_scripts.done = run("-j1", "--order=lexical", f"--path={folder}/bin", *flags, folder)
        return [run_scripts.done.codes[name] for name in list(tests)[len(warm_up) : -len(STILL_TO_COME)]]

    return run_scripts


def test_a_script_is_warm_once_a_few_tests_have_run_it(verdicts):
    assert verdicts(*[IS_WARM] * 4, warm_up=[]) == ["FAIL", "FAIL", "FAIL", "PASS"]
    assert verdicts(IS_WARM, flags=["--no-warm"]) == ["FAIL"]


def test_a_console_script_with_a_long_shebang(verdicts):
    long_shebang = f"""#!/bin/sh\n'''exec' "{PYTHON}" "$0" "$@"\n' '''\n"""
    assert verdicts(IS_WARM, script=long_shebang + SCRIPT.partition("\n")[2]) == ["PASS"]


def test_scripts_that_begin_with_the_same_imports_share_a_server(verdicts):
    files = {
        f"bin/{n}.py": f"import tool_main\nexit(not tool_main.is_warm() or '{n}.py' not in __file__)" for n in range(5)
    }
    scripts = [f"RUN: %python %S/bin/{n}.py" for n in range(5)]
    assert verdicts(*scripts, files=files, warm_up=[]) == ["FAIL", "FAIL", "FAIL", "PASS", "PASS"]


def test_a_module_is_the_one_in_the_commands_folder(verdicts):
    files = {"bin/main.py": "import tool_main\ntool_main.main()", "other/main.py": "raise SystemExit(1)"}
    here, there = (f"RUN: cd %S/{folder} && %python -m main 'assert is_warm()'" for folder in ("bin", "other"))
    assert verdicts(here, there, here, files=files, warm_up=[here] * 3) == ["PASS", "FAIL", "PASS"]


def test_a_script_that_may_not_be_executed_is_not(verdicts):
    call = "RUN: cd %S/bin && ./tool 'assert is_warm()'"
    assert verdicts(call, f"RUN: chmod -x %S/bin/tool\n{call}", warm_up=[call] * 3)[1] != "PASS"


SAME_EITHER_WAY = [
    "print(sys.argv[0], sys.argv[2:], sys.path, sys.orig_argv[1:], os.getcwd(), os.umask(0), dict(os.environ))",
    "print(sorted(os.listdir('/proc/self/fd')), sys.stdin.read(), sys.stdin.seekable(), stdout.name)",
    "import __main__ as m; print(m.__file__, m.__spec__ and m.__spec__.name, m.__doc__, sorted(vars(m)), file=stdout)",
    "print(sorted(sys.modules.keys() - {'gc'}), sys.dont_write_bytecode, sys.flags)",
    "import gc; print(any(found is REGISTRY for found in gc.get_objects()))",
    "import weakref; last = Base(); kept = weakref.ref(last, lambda _, write=os.write: write(1, b'freed'))",
    "import warnings; warnings.simplefilter('default'); unclosed = open('/dev/null')",
    "[(print('o' * 3000), print('e', file=sys.stderr)) for _ in range(60)]",
    "import signal; print([signal.getsignal(n) for n in (2, 13, 14, 17)], signal.pthread_sigmask(0, []))",
    "import gc; print(gc.isenabled(), stdout.tell(), stdout.encoding, stdout.line_buffering)",
    "sys.exit(3)",
    "sys.exit(-1)",
    "sys.exit(1 << 64)",
    "sys.exit(type('Code', (int,), {'__and__': None})(256))",
    "sys.excepthook = lambda *_: sys.exit(7); 1 / 0",
    "raise type('Stop', (KeyboardInterrupt,), {})",
    "import atexit, itertools; n = itertools.count(); atexit.register(print, n); f = lambda: (next(n), f()); f()",
    "sys.setrecursionlimit(77); print(sys.getrecursionlimit()); f = lambda: f(); f()",
    "import time; print(time.monotonic, time.time)",
    "sys.exit('a message')",
    "raise ValueError('with a trace')",
    "print('said first'); raise ValueError('with a trace')",
    "print('output'); sys.stderr.write('no line end')",
    "raise KeyboardInterrupt",
    "print('lost'); os.kill(os.getpid(), 9)",
    "import atexit; atexit.register(print, 'at exit')",
    "import atexit; atexit.register(lambda: print(repr(sys.last_value))); 1 / 0",
    "import threading; threading.Timer(0.05, print, ['late']).start()",
    "unclosed = open('/dev/stdout', 'a'); unclosed.write('never flushed')",
    "last = type('Last', (), {'__del__': lambda self: os.write(1, b'finalised')})()",
    "import ctypes; ctypes.CDLL(None).puts(b'buffered in C')",
    "print('unwritable'); os.close(1)",
]


@pytest.mark.parametrize("call", ["tool", "%python -u ../../bin/tool", "%python -m package"])
def test_a_forked_command_does_what_a_spawned_one_does(verdicts, tmp_path, call):
    files = {"bin/package/__init__.py": "", "bin/package/__main__.py": SCRIPT}
    start = "RUN: mkdir -p %S/out/work && cd %S/out/work && umask 027 && export PYTHONPATH=%S/bin\nRUN: echo input | "
    cases = list(enumerate([*SAME_EITHER_WAY[:: 1 if call == "tool" else 2], "assert is_warm()"]))
    tests = [f"{start}{call} \"{code}\" 'a b' '' é &> %S/bin/../out/{number}" for number, code in cases]
    results = []
    for flags, last in (([], "PASS"), (["--no-warm"], "FAIL")):
        assert verdicts(*tests, flags=flags, files=files, warm_up=[f"{start}{call} pass"] * 4)[-1] == last
        outputs = [(tmp_path / f"suite/out/{number}").read_text() for number, _ in cases[:-1]]
        statuses = [log.partition("\n")[0] for _, log in sorted(verdicts.done.outputs.items())[: 3 + len(cases)]]
        results.append([*statuses, *(re.sub(r"litcheck-\w+(/tools-\w+)?", "", output) for output in outputs)])
    assert results[0] == results[1]


@pytest.mark.parametrize(("feed", "can_tell"), [("/bin/cat %S/input | tool", False), ("tool < %S/input", True)])
def test_the_standard_streams_are_as_a_fresh_start_makes_them(verdicts, feed, can_tell):
    reconfigure = "[each.reconfigure(encoding='utf-8') for each in (sys.stdin, sys.stdout, sys.stderr)]"
    place = "sys.stdin.tell() == 3" if can_tell else "not sys.stdin.seekable()"
    read = f"assert is_warm() and len(sys.stdin.read()) == 3 and {place}"
    assert verdicts(f'RUN: {feed} "{reconfigure}; {read}" | cat', files={"input": b"a\r\n"}) == ["PASS"]


@pytest.mark.parametrize(
    ("on_import", "claim"), [("CAN = sys.stdin.seekable()", "not CAN"), ("sys.stdin.close()", "sys.stdin.closed")]
)
def test_an_import_that_touches_a_stream_without_a_system_call_is_not_served(verdicts, on_import, claim):
    assert verdicts(f"RUN: echo | tool 'assert {claim} and not is_warm()'", tool=f"{TOOL}{on_import}\n") == ["PASS"]


def test_no_state_passes_between_commands(verdicts):
    change = "RUN: tool \"REGISTRY.append(1); os.environ['A'] = '1'; os.chdir('/')\"\n"
    look = "RUN: tool \"assert is_warm() and not REGISTRY and 'A' not in os.environ and os.getcwd() != '/'\""
    assert verdicts(change, look) == ["PASS", "PASS"]


LAZY = {
    "bin/pkg/__init__.py": "",
    "bin/pkg/base.py": "import time\nLOADED_AT = time.time_ns()",
    "bin/pkg/lazy.py": "import pkg.base",
}
LOADS_LAZY = ["RUN: tool 'import pkg.lazy'"] * 6
LEARNING = ["--warm-imports"]
IS_PRELOADED = "RUN: tool 'import time; now = time.time_ns(); import pkg.lazy; assert pkg.base.LOADED_AT < now'"


def test_later_imports_are_loaded_ahead_only_on_request(verdicts):
    assert verdicts(IS_PRELOADED, files=LAZY, warm_up=LOADS_LAZY) == ["FAIL"]
    assert verdicts(IS_PRELOADED, files={**LAZY, "litcheck.yaml": "warm-imports: true"}, warm_up=LOADS_LAZY) == ["PASS"]


def test_on_request_scripts_that_run_once_share_their_imports(verdicts):
    check = "import pkg.lazy\nexit(pkg.base.LOADED_AT > now)"
    # A server loads modules for a limited time before each command, so a busy machine needs more commands.
    files = {f"{n}.py": f"from time import time_ns as t{n}\nnow = t{n}()\n{check}" for n in range(14)}
    scripts = [f"RUN: env PYTHONPATH=%S/bin %python %S/{name}" for name in files]
    assert verdicts(*scripts, files=LAZY | files, flags=LEARNING, warm_up=[])[-1] == "PASS"


def test_lazy_imports_are_learnt_but_stay_out_of_sight(verdicts):
    forgets = "RUN: tool 'import pkg; pkg.lazy'"
    unseen = "RUN: tool \"import pkg.base; assert 'pkg.lazy' not in sys.modules and not hasattr(pkg, 'lazy')\""
    findable = "RUN: tool \"import importlib.util as u; assert u.find_spec('pkg').origin.endswith('.py')\""
    got = verdicts(IS_PRELOADED, forgets, unseen, findable, files=LAZY, flags=LEARNING, warm_up=LOADS_LAZY)
    assert got == ["PASS", "FAIL", "PASS", "PASS"]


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
    loads = [f'RUN: tool "import plugin, pkg.lazy; assert {shows}"'] * 8
    forgets = f'RUN: tool "assert {shows}"'
    got = verdicts(loads[0], forgets, IS_PRELOADED, files=files, flags=LEARNING, warm_up=loads)
    assert got == ["PASS", "FAIL", "PASS"]


def test_one_import_that_is_turned_down_does_not_take_the_next_with_it(verdicts):
    files = {**LAZY, "bin/plugin.py": "import tool_main\ntool_main.SETTING = 1"}
    loads, tool = ["RUN: tool 'import plugin, pkg.lazy'"] * 8, f"{TOOL}import threading"
    assert verdicts(IS_PRELOADED, tool=tool, files=files, flags=LEARNING, warm_up=loads) == ["PASS"]


def test_a_tool_that_lists_subclasses_learns_nothing(verdicts):
    tool = TOOL + "def plugins():\n    return Base.__subclasses__()\n"
    files = {"bin/plugin.py": "import tool_main\nclass Plugin(tool_main.Base): pass"}
    loads = ["RUN: tool 'import plugin'"] * 7
    got = verdicts("RUN: tool 'assert plugins()'", IS_WARM, tool=tool, files=files, flags=LEARNING, warm_up=loads)
    assert got == ["FAIL", "PASS"]


@pytest.mark.parametrize("noise", ["print('hello')", "import warnings; warnings.warn('hello', DeprecationWarning)"])
def test_what_a_later_import_says_is_said_by_every_command(verdicts, noise):
    command = "RUN: tool \"import warnings; warnings.simplefilter('default'); import loud\" 2>&1 | grep hello"
    assert verdicts(*[command] * 4, files={"bin/loud.py": noise}, flags=LEARNING) == ["PASS"] * 4


def test_a_module_of_the_tests_own_wins_over_a_learnt_one(verdicts):
    own = "RUN: tool \"sys.path.insert(0, '%S/own'); import pkg; assert pkg.OWN\""
    files = {**LAZY, "own/pkg.py": "OWN = True"}
    assert verdicts(*[own] * 4, files=files, flags=LEARNING, warm_up=LOADS_LAZY) == ["PASS"] * 4


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("import threading, time; threading.Thread(target=time.sleep, args=[99], daemon=True).start()", "a thread"),
        ("print('hello')", "writes output"),
        ("VERBOSE = '-v' in sys.argv", "reads its arguments"),
        ("from sys import argv", "reads its arguments"),
        ("import __main__; __main__.__file__", "looks at its script"),
        ("os.getenv('LIT_CURRENT_TESTCASE')", "the name of the test"),
        ("os.environ.copy()", "the name of the test"),
        ("KEPT = open(__file__)", "leaves a file open"),
        ("import random; random.seed(1)", "random numbers"),
        ("import random; OWN = random.Random()", "random numbers"),
        ("os.urandom(1)", "random numbers"),
        ("os.register_at_fork(after_in_child=REGISTRY.clear)", "forks"),
        ("import threading; threading.get_native_id()", "thread's id"),
        ("sys.stdin.read()", "standard streams"),
        ("import time; time.time()", "reads a clock"),
        ("from time import perf_counter; perf_counter()", "reads a clock"),
        ("import datetime; datetime.datetime.now()", "reads a clock"),
        ("os.times()", "reads a clock"),
        ("import ctypes; ctypes.pythonapi['time'](None)", "reads a clock"),
        ("import ctypes; ctypes.CDLL(None).clock_gettime(1, ctypes.create_string_buffer(16))", "reads a clock"),
        ("import posix; posix.getpid()", "process id"),
    ],
)
def test_a_tool_whose_import_cannot_be_shared_is_spawned(verdicts, statement, reason):
    assert verdicts("RUN: tool 'assert not is_warm()'", tool=TOOL + statement) == ["PASS"]
    notes = [line for line in verdicts.done.stdout.splitlines() if "tool is started afresh" in line]
    assert len(notes) == 1
    assert reason in notes[0]


def test_common_modules_are_shared_and_each_command_has_its_own_random_numbers(verdicts, tmp_path):
    tool = TOOL + "import argparse, asyncio, dataclasses, json, logging, random, subprocess, tempfile"
    draw = "RUN: tool 'assert is_warm(); print(random.random())' >> %S/drawn"
    assert verdicts(draw, draw, tool=tool) == ["PASS", "PASS"]
    assert len(set((tmp_path / "suite/drawn").read_text().split())) == 2


@pytest.mark.parametrize(
    ("reading", "change", "value"),
    [
        ("open(f'{DATA}/a').read()", "echo -n 2 > %S/data/a", "'2'"),
        ("os.path.exists(f'{DATA}/b')", "touch %S/data/b", "True"),
        ("len(os.listdir(DATA))", "touch %S/data/b", "2"),
        ("__import__('ctypes').CDLL(None).access(f'{DATA}/a'.encode(), 0)", "rm %S/data/a", "-1"),
        ("os.path.exists('a')", "cd %S/data", "True"),
        ("os.path.basename(os.getcwd())", "cd %S/data", "'data'"),
        ("os.getenv('A')", "export A=2", "'2'"),
        ("1", "echo SETTING = 2 >> %S/bin/tool_main.py", "2"),
        ("hasattr(__import__('colorsys'), 'OWN')", "echo OWN = 1 > %S/bin/colorsys.py", "True"),
    ],
)
def test_what_was_read_at_import_is_what_a_fresh_start_would_read(verdicts, tmp_path, reading, change, value):
    tool = f"{TOOL}DATA = '{tmp_path}/suite/data'\nSETTING = {reading}\n"
    script = f'RUN: {change}\nRUN: tool "assert SETTING == {value}"'
    assert verdicts(IS_WARM, script, tool=tool, files={"data/a": "1"}) == ["PASS", "PASS"]


def test_an_import_that_the_tool_forgot_is_not_done_for_it(verdicts):
    forgets = "RUN: tool 'import importlib; importlib.resources'"
    assert verdicts(forgets, IS_WARM) == ["FAIL", "PASS"]


def test_limits_are_honoured(verdicts):
    assert verdicts("RUN: ulimit -n 77\nRUN: tool 'assert os.sysconf(\"SC_OPEN_MAX\") == 77'") == ["PASS"]


def test_a_command_inherits_what_the_configuration_did_to_the_process(verdicts):
    settings = "os.umask(0o57); resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))"
    files = {"lit.local.cfg": f"import os, resource; {settings}"}
    check = 'assert is_warm() and os.umask(0) == 0o57 and os.sysconf("SC_OPEN_MAX") == 99'
    assert verdicts(f"RUN: tool '{check}'", files=files) == ["PASS"]


def test_two_commands_of_a_test_have_different_hash_seeds(verdicts):
    twice = "RUN: tool 'print(hash(\"a\"))' >> %t\n" * 2 + "RUN: sort -u %t | count 2"
    assert verdicts(*[twice] * 5, IS_WARM * 2) == ["PASS"] * 6


@pytest.mark.parametrize(("seed", "count"), [("random", 3), ("7", 1)])
def test_a_server_is_replaced_so_that_few_tests_share_a_hash_seed(verdicts, tmp_path, seed, count):
    script = f"RUN: env PYTHONHASHSEED={seed} tool 'is_warm() and print(os.getppid())' >> %S/servers"
    verdicts(*[script] * 60, warm_up=[])
    assert len(set((tmp_path / "suite/servers").read_text().split())) == count


@pytest.mark.parametrize(
    ("script", "verdict"),
    [(b"# na\xefve\n", "FAIL"), (b"return\n", "FAIL"), (b"1 is 1\n", "PASS"), (b"'\xc3\xa9'", "PASS")],
)
def test_a_script_is_read_as_python_reads_it(verdicts, tmp_path, script, verdict):
    files = {"bin/plain.py": "import sys\n", "bin/odd.py": b"import sys\n" + script}
    outputs = []
    for flags in ([], ["--no-warm"]):
        warm_up = ["RUN: %python %S/bin/plain.py"] * 4
        assert verdicts("RUN: %python %S/bin/odd.py 2> %S/out", files=files, warm_up=warm_up, flags=flags) == [verdict]
        outputs.append((tmp_path / "suite/out").read_bytes())
    assert outputs[0] == outputs[1]


def test_a_wrapper_of_python_sees_each_commands_arguments(verdicts):
    files = {"bin/python3": f'#!/bin/sh\nexport FIRST="$1"\nexec {PYTHON} "$@"\n'}
    script = "#!/usr/bin/env python3\n" + SCRIPT.partition("\n")[2]
    assert verdicts("RUN: tool 'assert os.getenv(\"FIRST\") == sys.argv[0]'", script=script, files=files) == ["PASS"]


def test_logging_counts_from_the_start_of_the_command(verdicts):
    age = "logging.makeLogRecord({}).relativeCreated"
    script = f"RUN: sleep 1\nRUN: tool 'assert is_warm() and {age} < 1000'"
    assert verdicts(script, tool=f"{TOOL}import logging") == ["PASS"]


def test_a_failure_is_final(verdicts):
    assert verdicts("RUN: tool 'assert not is_warm()'", f"XFAIL: *\n{IS_WARM}") == ["FAIL", "XPASS"]


def test_a_line_after_a_failure_does_not_prepare_the_next_attempt(verdicts):
    lines = "RUN: cat %t | FileCheck %s --check-prefix=A\nRUN: echo x | tee %t | FileCheck %s --check-prefix=B\n"
    assert verdicts(f"ALLOW_RETRIES: 1\n{lines}A: x\nB: x", warm_up=[]) == ["FAIL"]


@pytest.mark.parametrize(
    ("code", "verdict"),
    [("os.abort()", "FAIL"), ("import time; time.sleep(100)", "TIMEOUT"), ("os.kill(os.getppid(), 9)", "UNRESOLVED")],
)
def test_a_tool_that_misbehaves_costs_one_test(verdicts, code, verdict):
    assert verdicts(f"RUN: tool '{code}'", *WARM_UP, IS_WARM, flags=["--timeout=4"]) == [verdict, *["PASS"] * 5]


def test_no_server_outlives_the_run(verdicts, tmp_path):
    assert verdicts("RUN: tool 'assert is_warm(); print(os.getppid())' > %S/pid") == ["PASS"]
    assert not psutil.pid_exists(int((tmp_path / "suite/pid").read_text()))
