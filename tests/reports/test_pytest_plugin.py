"""The plugin, under a real pytest that finds it by its entry point."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

EVERY_RESULT = {
    "pass.test": "RUN: opt --version",
    "fail.test": "RUN: false",
    "unsupported.test": "REQUIRES: away\nRUN: true",
    "xfail.test": "XFAIL: *\nRUN: false",
    "xpass.test": "XFAIL: *\nRUN: true",
    "unresolved.test": "no commands",
}
LIT_CONFIG = "import lit.formats\nconfig.name = 's'\nconfig.test_format = lit.formats.ShTest()\n"


@pytest.fixture
def run_pytest(tmp_path):
    """With `.results`, from each test's name to what became of it."""
    (tmp_path / "pytest.ini").write_text("[pytest]\n")

    def run(*arguments, **env):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        command = [sys.executable, "-m", "pytest", "-v", "--color=no", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=inherited | env, capture_output=True, text=True, timeout=300)
        done.results = dict(re.findall(r"^\S+::(\S+) ([A-Z]{5,})\b", done.stdout, re.MULTILINE))
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


def test_results_are_mapped_and_pytest_selects_among_them(run_pytest, suite):
    folder = suite(EVERY_RESULT)
    done = run_pytest("--litcheck", "-rs", folder)
    assert done.results == {
        "pass.test": "PASSED",
        "fail.test": "FAILED",
        "unsupported.test": "SKIPPED",
        "xfail.test": "XFAIL",
        "xpass.test": "FAILED",
        "unresolved.test": "FAILED",
    }
    assert "LLVM: embedded" in done.stdout
    assert "suite/unsupported.test:1: Test requires the following unavailable features: away" in done.stdout
    assert sorted(run_pytest("--litcheck", "--lf", folder).results) == ["fail.test", "unresolved.test", "xpass.test"]
    assert list(run_pytest("--litcheck", "-k", "xfail", folder).results) == ["xfail.test"]
    assert list(run_pytest("--litcheck", "suite/pass.test::pass.test").results) == ["pass.test"]


def test_under_xdist_a_stale_test_fails_with_its_diff(run_pytest, suite, fresh_and_stale, tmp_path):
    done = run_pytest("--litcheck", "-n2", "--junitxml=x.xml", suite(fresh_and_stale))
    assert "1 failed, 1 passed" in done.stdout
    cases = {
        case.get("name"): case.findtext("failure") for case in ElementTree.parse(tmp_path / "x.xml").iter("testcase")
    }
    assert cases["fresh.ll"] is None
    assert "- %y = shl i32 %x, 7\n" in cases["stale.ll"]
    assert "litcheck update suite/stale.ll" in cases["stale.ll"]


def test_the_setting_adds_suites_to_the_python_tests(run_pytest, suite, tmp_path):
    suite({"a.test": "RUN: true", "build/b.test": "RUN: true", "Inputs/c.test": "RUN: false"})
    (tmp_path / "unit").mkdir()
    (tmp_path / "unit/test_it.py").write_text("def test_it(): pass")
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = unit\nlitcheck_suites = suite\n")
    assert sorted(run_pytest().results) == ["a.test", "b.test", "test_it"]
    assert list(run_pytest("unit").results) == ["test_it"]
    assert list(run_pytest("-m", "litcheck", "--ignore=suite/build").results) == ["a.test"]


def test_a_folder_that_pytest_passes_over_gives_its_lit_tests_and_no_others(run_pytest, suite):
    files = {"env/pyvenv.cfg": "", "env/deep/a.test": "RUN: false", "env/deep/test_other.py": "def test_it(): pass"}
    suite({**files, "b.test": "RUN: false", "conftest.py": "collect_ignore = ['b.test']"})
    assert run_pytest("--litcheck", "suite").results == {"a.test": "FAILED", "b.test": "FAILED"}


@pytest.mark.parametrize("flags", [[], ["-n1"]])
def test_a_test_that_pytest_misses_is_an_error(run_pytest, suite, tmp_path, flags):
    suite({"a.test": "RUN: true", "sub/b.test": "RUN: true"})
    (tmp_path / "conftest.py").write_text(
        "import pytest\n"
        "class Empty(pytest.Directory):\n"
        "    def collect(self): return []\n"
        "def pytest_collect_directory(path, parent):\n"
        "    return Empty.from_parent(parent, path=path) if path.name == 'sub' else None\n"
    )
    done = run_pytest("--litcheck", "suite", *flags)
    assert done.returncode != 0
    assert f"pytest passed over the lit test {tmp_path}/suite/sub/b.test" in done.stdout


def test_python_files_go_to_whom_they_belong(run_pytest, tmp_path):
    (tmp_path / "s").mkdir()
    (tmp_path / "s/lit.cfg.py").write_text(LIT_CONFIG + "config.suffixes = ['.py']\nconfig.excludes = ['lit.cfg.py']")
    (tmp_path / "s/test_lit.py").write_text("# RUN: true\nraise ImportError")
    (tmp_path / "test_unit.py").write_text("def test_it(): 'RUN: false'")
    assert run_pytest("--litcheck", "s", "test_unit.py").results == {"test_lit.py": "PASSED", "test_it": "PASSED"}


def test_a_site_configuration_leads_to_its_sources(run_pytest, suite, tmp_path):
    suite({"a.test": "RUN: test %{word} = given", "b.test": "RUN: false"})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/lit.site.cfg.py").write_text(
        f"{LIT_CONFIG}config.suffixes = ['.test']\nconfig.test_source_root = {str(tmp_path / 'suite')!r}\n"
        "config.substitutions.append(('%{word}', lit_config.params['word']))"
    )
    done = run_pytest("--litcheck", "--litcheck-flags=-Dword=given", "out")
    assert done.results == {"a.test": "PASSED", "b.test": "FAILED"}
    assert f"reproduce: litcheck run -v --param=word=given {tmp_path}/out/b.test" in done.stdout
    assert run_pytest("--litcheck", "--litcheck-flags=-Dword=given", "out/a.test").results == {"a.test": "PASSED"}


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ("sufixes: [.ll]", ["--litcheck", "suite"], "litcheck.yaml:1: error: unknown key 'sufixes'"),
        ("name: a", ["--litcheck", "--litcheck-flags=--lvm=x"], "unrecognized arguments: --lvm=x"),
        ("name: a", ["-o", "litcheck_suites=absent"], "absent: error: holds no lit tests"),
    ],
)
def test_bad_input_is_a_usage_error(run_pytest, suite, settings, arguments, message):
    suite({"litcheck.yaml": settings})
    done = run_pytest(*arguments)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert message in done.stderr


def test_no_test_is_lost_behind_a_link_or_for_want_of_a_file(run_pytest, suite, tmp_path):
    (tmp_path / "link").symlink_to(suite({"a.test": "RUN: true"}))
    assert run_pytest("--litcheck", "link").results == {"a.test": "PASSED"}
    (tmp_path / "suite/lit.cfg.py").write_text(
        f"{LIT_CONFIG}import lit.Test\n"
        "config.test_format.getTestsInDirectory = lambda s, p, l, c: [lit.Test.Test(s, ('virtual',), c)]"
    )
    assert "cannot collect 's :: virtual'" in run_pytest("--litcheck", "suite").stderr


def test_unused_it_collects_nothing_and_loads_nothing(run_pytest, suite, tmp_path):
    suite({"a.test": "RUN: false"})
    (tmp_path / "test_it.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    ours = {name for name in sys.modules if name.split('.')[0] in ('lit', 'yaml') or 'litcheck' in name}\n"
        "    assert ours <= {'litcheck', 'litcheck.version', 'litcheck.pytest_plugin'}\n"
        "    assert 'litcheck.pytest_plugin' in ours\n"
    )
    assert run_pytest().results == {"test_it": "PASSED"}


def test_the_fixture_takes_strings_bytes_files_and_flags(filecheck, tmp_path):
    filecheck("é = 1\nuse é\n", "CHECK: [[V:.+]] = 1\nCHECK-NEXT: use [[V]]")
    (tmp_path / "checks").write_bytes(b"A: \xff[[N]]")
    filecheck(b"\xff7", tmp_path / "checks", "--check-prefix=A", "-DN=7")
    filecheck("", "CHECK-NOT: x", "--allow-empty")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ret i32 1", "\nCHECK: ret i32 2"], "<checks>:2: CHECK: expected string not found in input\n  2 - ret i32 2"),
        (["x", "no directive"], "no check strings found"),
        (["", "CHECK-NOT: x"], "the text is empty"),
        (["x y", "CHECK: x", "--implicit-check-not=y"], "excluded string found"),
        (["x", "CHECK: x", "--implicit-check-not={{"], "no end '}}'"),
        (["x", "CHECK: x", "--no-such-flag"], "--no-such-flag"),
        (["x", "CHECK: x", "CHECK: y"], "cannot name a file"),
    ],
)
def test_the_fixture_fails_rather_than_check_nothing(filecheck, arguments, message):
    with pytest.raises(AssertionError, match=re.escape(message)):
        filecheck(*arguments)
