"""Every command that takes many tests chooses and schedules them alike."""

import re

import pytest

COMMANDS = {"run": [], "update": ["--check", "-v"], "lint": [], "audit": ["-v"]}
NAMES = ("alpha", "beta", "gamma", "delta")


@pytest.fixture
def tests(suite, litcheck):
    def make(before="", config=""):
        folder = suite({"input": "one\n", "alpha.test": f"# RUN: {before}cat %S/input | FileCheck %s\n"}, config)
        assert litcheck("update", "--kind=text", "suite/alpha.test").returncode == 0
        # Even lint then has something to say of each test, and so names it.
        text = (folder / "alpha.test").read_text() + "# UNUSED-NEXT: one\n"
        for name in NAMES:
            (folder / f"{name}.test").write_text(text)
        return folder

    return make


@pytest.fixture(params=COMMANDS)
def command(request, litcheck):
    def take(*flags):
        done = litcheck(request.param, *COMMANDS[request.param], *flags, "suite")
        done.taken = list(dict.fromkeys(re.findall(r"(\w+)\.test", done.stdout)))
        return done

    return take


def test_filters_shards_and_order(tests, command):
    tests()
    assert command("--filter-tests=ETA|gam", "--filter-out-tests=gam").taken == ["beta"]
    assert command("-j1", "--order=lexical", "--max-tests=2").taken == ["alpha", "beta"]
    assert command("-j1", "--order=lexical", "--num-shards=2", "--run-shard=2").taken == ["beta", "gamma"]


def test_only_the_last_runs_failures(tests, command, litcheck):
    test = tests() / "gamma.test"
    good = test.read_text()
    test.write_text(good + "# RUN: false\n")
    assert litcheck("run", "suite").returncode == 1
    test.write_text(good)
    assert command("-j1", "--order=smart", "--max-tests=1", "--filter-failed").taken == ["gamma"]


def test_to_select_nothing_is_an_error_unless_allowed(tests, command):
    tests()
    done = command("--filter-tests=absent")
    assert done.returncode == 2 and "filter did not match any tests (of 4 discovered)" in done.stderr
    assert command("--filter-tests=absent", "--allow-empty-runs").returncode == 0


def test_bad_numbers_are_refused(suite, command):
    suite({"t.test": "RUN: true\n"})
    for flags in (["-j0"], ["--num-shards=2"], ["--num-shards=2", "--run-shard=3"]):
        done = command(*flags)
        assert (done.returncode, done.taken) == (2, [])
    assert "requires positive integer" in command("-j0").stderr


@pytest.mark.parametrize("arguments", [["update", "-v"], ["audit"]])
def test_tests_of_a_parallelism_group_do_not_overlap(tests, litcheck, arguments):
    group = "lit_config.parallelism_groups['device'] = 1\nconfig.parallelism_group = 'device'\n"
    folder = tests("sh -c 'mkdir %S/lock || touch %S/clash; sleep 0.1; rmdir %S/lock' && ", group)
    done = litcheck(*arguments, "-j4", "suite")
    assert "4 up to date" in done.stdout or "Tests audited: 4 of 4" in done.stdout
    assert not (folder / "clash").exists()


def test_in_update_filter_is_about_lines(tests, litcheck):
    folder = tests()
    (folder / "input").write_text("one\ntwo\n")
    assert litcheck("update", "--filter=two", "--filter-tests=beta", "suite").returncode == 0
    assert '--filter "two"' in (folder / "beta.test").read_text()
    assert "two" not in (folder / "alpha.test").read_text()


def test_the_address_of_a_folder_does_not_name_its_tests(write, litcheck, tmp_path):
    by_hand = "; RUN: opt -S < %s | FileCheck %s\n; CHECK: @f\ndefine void @f() {\n  ret void\n}\n"
    site = "import os, lit.formats\nconfig.name = 's'\nconfig.suffixes = ['.ll']\n"
    site += "config.test_format = lit.formats.ShTest()\nconfig.test_source_root = os.path.abspath('source')\n"
    write({"source/sub/t.ll": by_hand, "build/lit.site.cfg.py": site})
    assert "1 not generated" in litcheck("update", "--llvm=embedded", "build/sub").stdout
    assert "1 updated" in litcheck("update", "--llvm=embedded", "build/sub/t.ll").stdout
