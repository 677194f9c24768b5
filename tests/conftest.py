"""Fixtures shared by all tests: the command line, and LLVM's own tools where they are installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest_plugins = ["tests.browsers"]


@pytest.fixture(scope="session", autouse=True)
def _own_surroundings(tmp_path_factory):
    """The tests' suites leave nothing in the developer's cache, and know nothing of their build."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("LITCHECK_BUILD_DIR", raising=False)
        yield


@pytest.fixture
def litcheck(tmp_path):
    """Runs the command line in `tmp_path`. Output is text unless `text=False`; a traceback fails the test."""

    def run(*arguments, cwd=tmp_path, env=None, text=True, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        inherited = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"}
        done = subprocess.run(
            [sys.executable, "-m", "litcheck", *map(str, arguments)],
            cwd=cwd,
            env={**inherited, **(env or {})},
            capture_output=True,
            text=text,
            timeout=300,
            **options,
        )
        assert "Traceback (most recent call last)" not in f"{done.stdout}{done.stderr}", f"{done.stdout}{done.stderr}"
        return done

    return run


@pytest.fixture(scope="session")
def llvm_bin():
    """The folder of LLVM 22's tools."""
    config = shutil.which("llvm-config-22")
    folder = config and Path(subprocess.check_output([config, "--bindir"], text=True).strip())
    if not folder or not (folder / "FileCheck").exists():
        pytest.skip("needs LLVM 22 to compare with (Debian: llvm-22 llvm-22-tools)")
    return folder


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="for CI, where every tool is installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _unless_skips_fail(item.config, (yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unless_skips_fail(collector.config, (yield))


def _unless_skips_fail(config, report):
    if report.skipped and config.getoption("--fail-on-skip"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report
