"""A native tool that is forked before `main` behaves as one that is started afresh."""

import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and cc")

TOOL = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int loaded_in, calls;
static char **early_argv;
static void *idle(void *unused) { pause(); return unused; }
__attribute__((constructor)) static void load(int argc, char **argv) {
  loaded_in = getpid();
  early_argv = argv;
  BEFORE_MAIN;
}
__attribute__((destructor)) static void unload(void) { printf("destructor\n"); }

int main(int argc, char **argv, char **envp) {
  int warm = loaded_in != getpid();
  const char *what = argv[1];
  if (!strcmp(what, "warm")) return !warm || calls++;
  if (!strcmp(what, "cold")) return warm;
  if (!strcmp(what, "version")) return atoi(argv[2]) != VERSION;
  if (!strcmp(what, "crash")) abort();
  if (!strcmp(what, "hang")) pause();
  if (!strcmp(what, "kill-server") && warm) kill(getppid(), SIGKILL);
  if (!strcmp(what, "describe")) {
    printf("%s %s %o %d\n", program_invocation_name, getcwd(NULL, 0), umask(0), getchar());
    while (*early_argv) printf("[%s]", *early_argv++);
    while (*envp) puts(*envp++);
    for (int n = 0; n < 64; n++) printf("%d%d", fcntl(n, F_GETFD), n && n < 32 && signal(n, SIG_DFL) == SIG_IGN);
    fprintf(stderr, "%d arguments\n", argc);
    return 3;
  }
  return 0;
}
"""
WARM_UP = "RUN: opt nothing\n" * 4


@pytest.fixture
def build(tmp_path):
    def compile_tool(name="opt", *flags, before_main="", version=1):
        (tmp_path / "bin").mkdir(exist_ok=True)
        defines = [f"-DBEFORE_MAIN={before_main}", f"-DVERSION={version}"]
        command = ["cc", "-xc", "-", "-pthread", *defines, *flags, "-o", tmp_path / "bin" / name]
        subprocess.run(command, input=TOOL, text=True, check=True)

    return compile_tool


@pytest.fixture
def verdicts(suite, run, tmp_path):
    """Runs the scripts in order on one worker, after a test that starts the server of `opt`."""

    def run_scripts(*scripts, flags=(), env=None):
        tests = {f"{number:02}.test": text for number, text in enumerate([WARM_UP, *scripts])}
        env = {"XDG_CACHE_HOME": str(tmp_path / "a cache"), **(env or {})}
        run_scripts.done = run("-j1", "--order=lexical", "--path=bin", *flags, suite(tests), env=env)
        return [run_scripts.done.codes[name] for name in list(tests)[1:]]

    return run_scripts


def test_known_tools_are_warm_and_others_when_named(build, verdicts):
    build("opt")
    build("other")
    other = "RUN: other nothing\n" * 3 + "RUN: other warm"
    assert verdicts("RUN: opt warm | opt warm", other) == ["PASS", "FAIL"]
    assert verdicts("RUN: opt warm", other, flags=["--warm=other"]) == ["PASS", "PASS"]
    assert verdicts("RUN: opt warm", flags=["--no-warm"]) == ["FAIL"]


def test_a_forked_command_does_what_a_spawned_one_does(build, verdicts, tmp_path):
    build()
    script = "RUN: mkdir -p %t && cd %t && umask 027 && opt {}\nRUN: echo x | not opt describe 'a b' '' é &> %S/out"
    outputs = []
    for how, flags in (("warm", []), ("cold", ["--no-warm"])):
        assert verdicts(script.format(how), flags=flags) == ["PASS"]
        outputs.append(re.sub(r"litcheck-\w+(/tools-\w+)?", "", (tmp_path / "suite/out").read_text()))
    assert outputs[0] == outputs[1]
    assert outputs[0].endswith("destructor\n")


def test_a_tool_that_misbehaves_costs_one_test(build, verdicts):
    build()
    faults = ["RUN: not opt crash", "RUN: opt hang", "RUN: opt kill-server", "RUN: not opt kill-server"]
    got = verdicts(*(script for fault in faults for script in (fault, "RUN: opt warm")), flags=["--timeout=2"])
    assert got[::2] == ["FAIL", "TIMEOUT", "FLAKYPASS", "FAIL"]
    assert got[1::2] == ["PASS"] * 4


def test_a_tool_that_is_rebuilt_is_loaded_again(build, verdicts, tmp_path):
    build()
    build("new", version=2)
    script = f"RUN: mv {tmp_path}/bin/new {tmp_path}/bin/opt\nRUN: opt version 2\nRUN: opt version 2\nRUN: opt warm"
    assert verdicts(script) == ["PASS"]


@pytest.mark.parametrize("setting", ["env LD_PRELOAD=", "env LD_LIBRARY_PATH=.", "ulimit -n 99 &&"])
def test_what_binds_the_loader_means_a_spawn(build, verdicts, setting):
    build()
    assert verdicts(f"RUN: {setting} opt cold\n" * 5) == ["PASS"]


@pytest.mark.parametrize(
    ("flags", "before_main", "reason"),
    [
        (["-static"], "", "linked statically"),
        ([], "pthread_t thread; pthread_create(&thread, NULL, idle, NULL)", "starts threads"),
        ([], 'open("/dev/null", O_RDONLY)', "opens files"),
        ([], 'fputs("hello", stderr)', "writes output"),
    ],
)
def test_an_unfit_tool_is_spawned_and_named_once(build, verdicts, flags, before_main, reason):
    build("opt", *flags, before_main=before_main)
    assert verdicts("RUN: opt cold", "RUN: opt cold") == ["PASS", "PASS"]
    assert verdicts.done.stdout.count(reason) == 1


def test_a_compiler_is_needed_only_until_the_library_is_cached(build, verdicts):
    build()
    assert verdicts("RUN: opt cold", env={"PATH": "/absent"}) == ["PASS"]
    assert verdicts.done.stdout.count("need a C compiler") == 1
    assert verdicts("RUN: opt warm") == ["PASS"]
    assert verdicts("RUN: opt warm", env={"PATH": "/absent"}) == ["PASS"]


def test_a_cache_that_cannot_be_made_is_done_without(build, verdicts):
    build()
    assert verdicts("RUN: opt warm", env={"XDG_CACHE_HOME": "/dev/null"}) == ["PASS"]
