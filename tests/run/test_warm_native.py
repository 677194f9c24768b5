"""A native tool that is forked before `main` behaves as one that is started afresh."""

import re
import shutil
import subprocess
import sys

import psutil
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
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#ifndef __x86_64__
#define __builtin_ia32_rdtsc() clock()
#endif

static int calls, setting;
static char **early_argv, *kept;
static void *idle(void *unused) { pause(); return unused; }
static void read_setting(const char *path) {
  FILE *file = fopen(path, "r");
  if (file) fscanf(file, "%d", &setting), fclose(file);
}
static int has_forked_from_itself(void) {
  char path[32];
  struct stat own, parent;
  sprintf(path, "/proc/%d/exe", getppid());
  return !stat("/proc/self/exe", &own) && !stat(path, &parent) && own.st_ino == parent.st_ino;
}
__attribute__((constructor)) static void load(int argc, char **argv) {
  early_argv = argv;
  BEFORE_MAIN;
}
__attribute__((destructor)) static void unload(void) { printf("destructor\n"); }

int main(int argc, char **argv, char **envp) {
  int warm = has_forked_from_itself();
  const char *what = argv[1];
  if (!strcmp(what, "warm")) return !warm || calls++;
  if (!strcmp(what, "cold")) return warm;
  if (!strcmp(what, "version")) return atoi(argv[2]) != VERSION;
  if (!strcmp(what, "setting")) return atoi(argv[2]) != setting;
  if (!strcmp(what, "kept")) return !warm || strcmp(kept, argv[2]);
  if (!strcmp(what, "clocks")) return !warm || time(NULL) < 1 || __builtin_ia32_rdtsc() < 1;
  if (!strcmp(what, "address")) printf("%p\n", (void *)&calls);
  if (!strcmp(what, "parent") && warm) printf("%d\n", getppid()), fflush(stdout), _exit(0);
  if (!strcmp(what, "parent")) _exit(0);
  if (!strcmp(what, "orphan")) {
    if (!fork() && fork()) _exit(0);
    dprintf(1, "%d\n", getpid()), pause();
  }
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
STILL_TO_COME = ["RUN: :"] * 5  # No server is started for the last few tests.
WARM_UP = ["RUN: opt nothing"] * 4


@pytest.fixture
def build(tmp_path):
    def compile_tool(name="opt", *flags, before_main="", version=1, compiler="cc"):
        (tmp_path / "bin").mkdir(exist_ok=True)
        defines = [f"-DBEFORE_MAIN={before_main}", f"-DVERSION={version}"]
        command = [compiler, "-xc", "-", "-pthread", *defines, *flags, "-o", tmp_path / "bin" / name]
        subprocess.run(command, input=TOOL, text=True, check=True)

    return compile_tool


@pytest.fixture
def verdicts(suite, run, tmp_path):
    """Runs the scripts in order on one worker, after tests that start a server of `opt`."""

    def run_scripts(*scripts, flags=(), env=None, warm_up=WARM_UP):
        shutil.rmtree(tmp_path / "suite", ignore_errors=True)
        tests = {f"{number:03}.test": text for number, text in enumerate([*warm_up, *scripts, *STILL_TO_COME])}
        env = {"XDG_CACHE_HOME": str(tmp_path / "a cache"), **(env or {})}
        run_scripts.done = run("-j1", "--order=lexical", "--path=bin", *flags, suite(tests), env=env)
        return [run_scripts.done.codes[name] for name in list(tests)[len(warm_up) : -len(STILL_TO_COME)]]

    return run_scripts


def test_a_long_run_starts_a_server_sooner(build, verdicts):
    build()
    assert verdicts(*["RUN: opt warm"] * 2, *["RUN: :"] * 100, warm_up=[])[:2] == ["FAIL", "PASS"]
    assert verdicts(*["RUN: opt warm"] * 2, warm_up=[]) == ["FAIL", "FAIL"]


def test_a_tool_that_many_tests_name_is_warm_from_its_first_call(build, verdicts):
    build()
    twice = "RUN: opt warm && opt warm"
    assert verdicts(f"{twice} && opt cold", *[twice] * 4, warm_up=[]) == ["PASS"] * 5


def test_the_forecast_loads_no_server_for_each_tests_own_environment(build, verdicts):
    build()
    scripts = [f"RUN: env OWN={number} opt cold" for number in range(8)]
    assert verdicts(*scripts, warm_up=[])[1:] == ["PASS"] * 7


def test_servers_that_are_worn_out_are_replaced_at_once(build, verdicts, tmp_path):
    build()
    verdicts(*["RUN: opt parent >> %S/parents && opt parent >> %S/parents"] * 102, warm_up=[])
    parents = (tmp_path / "suite/parents").read_text().split()
    assert (len(parents), len(set(parents))) == (2 * 102, 4)


@pytest.mark.parametrize(("library", "manner"), [("libgnutls.so.30", "warm"), ("libother.so.1", "cold")])
def test_only_gnutls_may_try_whether_it_can_draw_random_numbers(build, verdicts, tmp_path, library, manner):
    calls = "char bytes[8]; getrandom(bytes, 8, GRND_NONBLOCK); getrandom(bytes, 1, GRND_NONBLOCK);"
    probe = f"#include <sys/random.h>\n__attribute__((constructor)) void probe(void) {{ {calls} }}"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / library], input=probe, text=True, check=True)
    build("opt", f"-Wl,--no-as-needed,{tmp_path / library}")
    assert verdicts(f"RUN: opt {manner}") == ["PASS"]


def test_a_command_is_not_told_of_the_fork_that_made_it(build, verdicts):
    build(before_main="pthread_atfork(NULL, NULL, abort)")
    assert verdicts("RUN: opt warm") == ["PASS"]


def test_known_tools_are_warm_and_others_when_named(build, verdicts):
    build("opt")
    build("other")
    other = ["RUN: other nothing"] * 3
    assert verdicts("RUN: opt warm", "RUN: other warm", warm_up=WARM_UP + other) == ["PASS", "FAIL"]
    assert verdicts("RUN: other warm", warm_up=other, flags=["--warm=other"]) == ["PASS"]
    assert verdicts("RUN: opt warm", flags=["--no-warm"]) == ["FAIL"]


def test_a_forked_command_does_what_a_spawned_one_does(build, verdicts, tmp_path):
    build()
    script = "RUN: mkdir -p %t && cd %t && umask 027\nRUN: echo x | not opt describe 'a b' '' é 2>&1 | cat > %S/out"
    outputs = []
    for flags, next_one in (([], "PASS"), (["--no-warm"], "FAIL")):
        assert verdicts(script, "RUN: opt warm", flags=flags) == ["PASS", next_one]
        outputs.append(re.sub(r"litcheck-\w+(/tools-\w+)?", "", (tmp_path / "suite/out").read_text()))
    assert outputs[0] == outputs[1]
    assert outputs[0].endswith("destructor\n")


def test_no_two_commands_of_a_test_share_a_server(build, verdicts, tmp_path):
    build("opt", "-fPIE", "-pie")
    thrice = "RUN: opt address >> %t && opt address >> %t && opt address >> %t"
    retried = "ALLOW_RETRIES: 2\nRUN: opt address >> %t && false"
    got = verdicts(*[thrice] * 12, retried, "RUN: opt warm && opt warm && opt warm && opt cold")
    assert got[-2:] == ["FAIL", "PASS"]
    addresses = [re.findall("0x.*", path.read_text()) for path in (tmp_path / "suite/Output").glob("*.tmp")]
    assert [len(set(ones)) for ones in addresses] == [3] * 13


def test_the_servers_of_a_tool_are_bounded_by_their_size(build, verdicts):
    build(before_main="memset(kept = malloc(50 << 20), 1, 50 << 20)")
    greedy = ["RUN: opt nothing\n" * 3] * 8
    assert verdicts("RUN: opt warm && opt warm && opt cold", warm_up=greedy) == ["PASS"]


def test_a_tool_that_is_no_longer_used_makes_room(build, verdicts):
    build(before_main="memset(kept = malloc(130 << 20), 1, 130 << 20)")
    build("llc", before_main="memset(kept = malloc(130 << 20), 1, 130 << 20)")
    assert verdicts("RUN: opt warm", *["RUN: llc nothing"] * 4, "RUN: llc warm && opt cold") == ["PASS"] * 6


def test_workers_share_a_server(build, suite, run, tmp_path):
    build()
    script = "RUN: opt parent > %s.ids\nRUN: sh -c 'sleep 0.1; echo $PPID' >> %s.ids"
    assert run("-j4", "--path=bin", suite({f"{number:02}.test": script for number in range(60)})).returncode == 0
    pairs = {tuple(path.read_text().split()) for path in (tmp_path / "suite").glob("*.ids")}
    servers = [pair[0] for pair in pairs if len(pair) == 2]  # A spawned tool prints nothing.
    assert len(servers) > len(set(servers))


def test_a_timeout_ends_the_command_and_what_it_left_but_no_server(build, verdicts, tmp_path):
    build()
    assert verdicts("RUN: opt orphan > %S/pids", "RUN: opt warm", flags=["--timeout=1"]) == ["TIMEOUT", "PASS"]
    pids = (tmp_path / "suite/pids").read_text().split()
    assert len(pids) == 2
    assert not [pid for pid in map(int, pids) if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"]


def test_a_constructor_may_keep_the_address_of_what_differs_between_commands(build, verdicts):
    build(before_main="kept = argv[1]")
    assert verdicts("RUN: opt kept kept") == ["PASS"]
    build(before_main='kept = getenv("LIT_CURRENT_TESTCASE")')
    assert verdicts('RUN: opt kept "suite :: 004.test"') == ["PASS"]


def test_a_command_can_read_the_clocks(build, verdicts):
    build()
    assert verdicts("RUN: opt clocks") == ["PASS"]


def test_a_file_that_the_kernel_makes_up_is_compared_by_content(build, verdicts):
    build(before_main='read_setting("/proc/sys/kernel/random/uuid")')
    assert verdicts("RUN: opt cold") == ["PASS"]


@pytest.mark.parametrize("linking", [["-static"], []])
def test_a_wrapper_keeps_its_arguments(build, verdicts, tmp_path, linking):
    build("real")
    wrapper = f'#include <unistd.h>\nint main() {{ execl("{tmp_path}/bin/real", "real", "version", "2", NULL); }}'
    subprocess.run(["cc", "-xc", "-", *linking, "-o", tmp_path / "bin/opt"], input=wrapper, text=True, check=True)
    assert verdicts("RUN: opt version 1") == ["FAIL"]


@pytest.mark.parametrize("install", ["cp NEW OPT", "cat NEW > OPT", "sh -c 'cd BIN && cp new opt'"])
def test_a_test_may_write_to_a_program_that_has_a_server(build, verdicts, tmp_path, install):
    build()
    build("new", version=2)
    install = install.replace("NEW", "BIN/new").replace("OPT", "BIN/opt").replace("BIN", f"{tmp_path}/bin")
    assert verdicts("RUN: opt warm", f"RUN: opt version 1\nRUN: {install}\nRUN: opt version 2") == ["PASS"] * 2


def test_a_program_among_the_suites_files_is_spawned(build, suite, run, tmp_path):
    build()
    folder = suite({f"{number:02}.test": "RUN: %S/opt cold" for number in range(12)})
    shutil.copy(tmp_path / "bin/opt", tmp_path / "suite")
    done = run("-j1", folder)
    assert done.returncode == 0
    assert "among the suite's files" in done.stdout


def test_a_few_tests_start_no_server(build, verdicts):
    build()
    assert verdicts(*["RUN: opt cold\n" * 9] * 3, warm_up=[]) == ["PASS"] * 3


def test_no_server_is_started_for_the_last_tests(build, suite, run):
    build()
    assert run("-j1", "--path=bin", suite({f"{number}.test": "RUN: opt cold" for number in range(5)})).returncode == 0


def test_a_constructor_finds_the_kind_of_standard_error_that_its_command_has(build, verdicts):
    build(before_main="setting = lseek(2, 0, SEEK_CUR)")
    lines = ["opt setting -1 2>&1 | cat", "opt setting 0 2> %t", "echo -n abc > %t && opt setting 3 2>> %t"]
    assert verdicts(*[f"RUN: {line}" for line in lines] * 4, "RUN: opt warm 2> %t") == ["PASS"] * 13


def test_llvms_own_tools_are_served(llvm_bin, suite, run):
    script = "".join(f"RUN: {tool} --version\n" for tool in ("opt", "llc", "llvm-mc", "mlir-opt"))
    tests = {f"{number}.test": script if number < 4 else "RUN: false" for number in range(9)}
    done = run("-j1", "--order=lexical", f"--llvm={llvm_bin}", suite(tests))
    assert "forked from servers" in done.stdout
    assert "afresh for each" not in done.stdout


@pytest.mark.parametrize(
    ("fault", "verdict"), [("not opt crash", "FAIL"), ("opt hang", "TIMEOUT"), ("not opt kill-server", "UNRESOLVED")]
)
def test_a_tool_that_misbehaves_costs_one_test(build, verdicts, fault, verdict):
    build()
    got = verdicts(f"RUN: {fault}", *WARM_UP, "RUN: opt warm", flags=["--timeout=3"])
    assert got == [verdict, *["PASS"] * 5]
    assert verdicts.done.stdout.count("--no-warm") == 1


def test_a_tool_that_is_rebuilt_is_loaded_again(build, verdicts, tmp_path):
    build()
    build("new", version=2)
    script = f"RUN: mv {tmp_path}/bin/new {tmp_path}/bin/opt\nRUN: opt version 2"
    assert verdicts(script, *["RUN: opt version 2"] * 4, "RUN: opt warm") == ["PASS"] * 6
    assert "--no-warm" not in verdicts.done.stdout


def test_a_file_that_a_constructor_looked_for_is_noted(build, verdicts, tmp_path):
    build(before_main=f'read_setting("{tmp_path}/setting")')
    changes = [f"RUN: echo {value} > {tmp_path}/setting && opt setting {value}" for value in (1, 2)]
    assert verdicts("RUN: opt warm", changes[0], *WARM_UP, "RUN: opt warm", changes[1]) == ["PASS"] * 8


def test_a_constructor_that_uses_its_folder_binds_the_server_to_it(build, verdicts):
    build(before_main='read_setting("setting")')
    elsewhere = "RUN: mkdir -p %t && cd %t && echo 7 > setting && opt setting 7"
    assert verdicts(elsewhere, "RUN: opt warm") == ["PASS", "PASS"]


@pytest.mark.parametrize("setting", ["env LD_PRELOAD=", "ulimit -n 99 &&"])
def test_what_binds_the_loader_means_a_spawn(build, verdicts, setting):
    build()
    assert verdicts(*[f"RUN: {setting} opt cold"] * 5) == ["PASS"] * 5


@pytest.mark.parametrize(
    ("before_main", "reason"),
    [
        ("pthread_t thread; pthread_create(&thread, NULL, idle, NULL)", "starts a thread"),
        ('open("/dev/null", O_RDONLY)', "leaves a file open"),
        ('fputs("hello", stderr)', "writes output"),
        ("getchar()", "uses its standard streams"),
        ("setting = getpid()", "process id"),
        ("setting = gettid()", "thread's id"),
        ("setting = argc > 1 && *argv[1]", "reads its arguments"),
        ("setting = access(argv[1], F_OK)", "reads its arguments"),
        ("for (char **each = environ; *each; each++) setting += strlen(*each)", "the name of its test"),
        ("setting = time(NULL)", "reads a clock"),
        ("struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now)", "reads a clock"),
        ("struct sysinfo facts; sysinfo(&facts)", "reads a clock"),
        ("setting = __builtin_ia32_rdtsc()", "as it loads"),
        ('read_setting("/proc/self/cmdline")', "reads /proc/self/cmdline"),
        ('read_setting("/dev/urandom")', "reads /dev/urandom"),
        ('setting = *secure_getenv("LIT_CURRENT_TESTCASE")', "the name of its test"),
        ("mmap(0, 9, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)", "system call mmap"),
        ("alarm(99)", "system call"),
    ],
)
def test_a_tool_whose_loading_cannot_be_shared_is_spawned_and_named_once(build, verdicts, before_main, reason):
    build(before_main=before_main)
    assert verdicts(*["RUN: opt cold"] * 5) == ["PASS"] * 5
    assert verdicts.done.stdout.count(reason) == 1


@pytest.mark.parametrize(("before_main", "last"), [("", "warm"), ('setting = *getenv("PWD")', "cold")])
def test_under_bash_each_command_has_its_own_folder_in_its_environment(build, run, tmp_path, before_main, last):
    build(before_main=before_main)
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/lit.cfg.py").write_text(
        "import lit.formats\nconfig.name = 'bash'\nconfig.suffixes = ['.test']\n"
        "config.test_format = lit.formats.ShTest(execute_external=True, force_execute_external=True)\n"
    )
    own_folder = "RUN: opt describe > %t || true\nRUN: grep PWD=%S %t"
    for number, script in enumerate([*WARM_UP, own_folder, f"RUN: opt {last}", *STILL_TO_COME]):
        (tmp_path / f"suite/{number:02}").mkdir()
        (tmp_path / f"suite/{number:02}/t.test").write_text(script)
    assert run("-j1", "--order=lexical", "--path=bin", "suite").returncode == 0


def test_a_server_that_is_given_up_has_done_nothing(build, verdicts, tmp_path):
    build(before_main=f'FILE *log = fopen("{tmp_path}/log", "a"); fputs("x", log); fclose(log)')
    assert verdicts("RUN: opt cold") == ["PASS"]
    assert (tmp_path / "log").read_text() == "x" * (len(WARM_UP) + 1)


@pytest.mark.parametrize(
    ("compiler", "flags", "reason"),
    [
        ("cc", ["-static"], "linked statically"),
        ("musl-gcc", [], "GNU C library"),
        ("cc", ["--coverage", "-s"], "built for coverage"),
        ("cc", ["-fsanitize=undefined"], "with a sanitizer"),
        ("cc", ["-fsanitize=address"], "with a sanitizer"),
    ],
)
def test_a_tool_that_is_built_otherwise_is_spawned(build, verdicts, compiler, flags, reason):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    build("opt", *flags, compiler=compiler)
    assert verdicts("RUN: opt cold") == ["PASS"]
    assert verdicts.done.stdout.count(reason) == 1


@pytest.mark.parametrize(
    ("site", "note"),
    [
        ("del os.confstr", "need Linux with the GNU C library"),
        ("real = os.uname(); os.uname = lambda: type(real)([*real[:4], 'riscv64'])", "warm starts are off"),
    ],
)
def test_on_another_system_tools_are_spawned_with_a_note(build, verdicts, write, tmp_path, site, note):
    build()
    write({"site/sitecustomize.py": f"import os\n{site}"})
    assert verdicts("RUN: opt cold", env={"PYTHONPATH": str(tmp_path / "site")}) == ["PASS"]
    assert verdicts.done.stdout.count(note) == 1


def test_a_compiler_is_needed_only_until_the_library_is_cached(build, verdicts):
    build()
    assert verdicts("RUN: opt cold", env={"PATH": "/absent"}) == ["PASS"]
    assert verdicts.done.stdout.count("need a C compiler") == 1
    assert verdicts("RUN: opt warm") == ["PASS"]
    assert verdicts("RUN: opt warm", env={"PATH": "/absent"}) == ["PASS"]


@pytest.mark.parametrize("size", [0, 5000])
def test_a_cached_library_that_is_cut_short_is_built_again(build, verdicts, tmp_path, size):
    build()
    verdicts()
    [library] = (tmp_path / "a cache/litcheck").glob("preload-*")
    library.write_bytes(library.read_bytes()[:size])
    assert verdicts("RUN: opt warm") == ["PASS"]


def test_a_cache_that_cannot_be_made_is_done_without(build, verdicts):
    build()
    assert verdicts("RUN: opt warm", env={"XDG_CACHE_HOME": "/dev/null"}) == ["PASS"]
