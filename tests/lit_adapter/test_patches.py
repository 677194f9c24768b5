"""For each patch: lit still needs it, and it still takes hold."""

import argparse
import ast
import inspect
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from types import SimpleNamespace

import lit.LitConfig
import lit.reports
import pytest
from lit.llvm.subst import FindTool

from litcheck_harness.lit_adapter import internals, patches
from litcheck_harness.lit_adapter.config import ConfigError, LitConfig
from litcheck_harness.lit_adapter.report_files import RenderedReport, XunitReport


@pytest.fixture
def lit_config():
    return LitConfig(None, path=[], params={})


def load(folder, text, lit_config):
    (folder / "lit.cfg.py").write_text(text)
    return internals.getTestSuite(str(folder), lit_config, {})[0]


def test_lit_is_imported_without_its_heavy_modules():
    script = (
        "import sys, {}; print(*(name in sys.modules for name in ('unittest', 'urllib.request', 'multiprocessing')))"
    )
    for module, expected in (("lit.main", "True"), ("litcheck_harness.lit_adapter.internals", "False")):
        assert (
            subprocess.check_output([sys.executable, "-c", script.format(module)], text=True).split() == [expected] * 3
        )


@pytest.mark.parametrize(
    ("module", "heavy", "uses"),
    [("BooleanExpression", "unittest", {"TestCase", "main"}), ("run", "multiprocessing", set())],
)
def test_importing_lit_asks_no_more_of_a_heavy_module_than_its_stand_in_has(module, heavy, uses):
    tree = ast.parse(inspect.getsource(sys.modules[f"lit.{module}"]))
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        function.body = []
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    assert {node.attr for node in attributes if getattr(node.value, "id", None) == heavy} == uses


def test_lit_parses_with_our_parser(monkeypatch, tmp_path):
    monkeypatch.setenv("LIT_OPTS", "--ours=1")
    (tmp_path / "more").write_text("-j3\n")
    arguments = ["a", f"@{tmp_path / 'more'}", "b"]
    flags = patches.parse_lit_arguments(arguments, argparse.ArgumentParser(), lambda p: p.add_argument("--ours"))
    assert (flags.ours, flags.workers, flags.test_paths) == ("1", 3, ["a", "b"])


def test_every_configuration_is_loaded_through_one_method(tmp_path, lit_config):
    (tmp_path / "inner.py").write_text("config.name = 'inner'\n")
    (tmp_path / "lit.local.cfg").write_text("config.name = 'local'\n")
    seen = []
    with patches.configurations_watched("own", lambda config, path: seen.append(config.name)):
        suite = load(tmp_path, f"lit_config.load_config(config, {str(tmp_path / 'inner.py')!r})", lit_config)
        internals.getLocalConfig(suite, (), lit_config, {})
    assert seen == ["inner", "local"]


def test_lit_reports_an_error_of_a_configuration_through_fatal(tmp_path, lit_config):
    with pytest.raises(ConfigError) as raised:
        load(tmp_path, "\n1 / 0\n", lit_config)
    assert (raised.value.problem.path, raised.value.problem.line) == (str(tmp_path / "lit.cfg.py"), 2)


def test_lit_copies_the_global_timeout_into_a_suite(tmp_path, lit_config):
    assert isinstance(lit.LitConfig.LitConfig.maxIndividualTestTime, property)
    assert load(tmp_path, "lit_config.maxIndividualTestTime = 7\n", lit_config).config.maxIndividualTestTime == 7


def test_an_external_shell_must_be_confirmed():
    with pytest.raises(ValueError, match="execute_external"):
        internals.ShTest(True)
    with patches.external_shell_allowed():
        assert internals.ShTest(True).execute_external


def test_lit_llvm_finds_tools_through_resolve(tmp_path, lit_config):
    config = SimpleNamespace(lit_config=lit_config)
    with patches.utilities_supplied(("count",)):
        assert [FindTool(name).resolve(config, str(tmp_path)) for name in ("count", "opt")] == ["count", None]
    assert FindTool("count").resolve(config, str(tmp_path)) is None


def test_reports_are_written_through_one_method(tmp_path, lit_config):
    suite = load(tmp_path, "config.name = 'suite'\n", lit_config)
    test = internals.Test(suite, ("t",), suite.config)
    test.setResult(internals.Result(internals.UNRESOLVED, "]]\x01>", elapsed=0.0))
    RenderedReport(str(tmp_path / "page"), lambda tests: f"{len(tests)} test").write_results([test], 0)
    assert (tmp_path / "page").read_text() == "1 test"
    XunitReport(str(tmp_path / "ours")).write_results([test], 0)
    assert ElementTree.parse(tmp_path / "ours").find(".//failure").text == "]]\\x01>"
    lit.reports.XunitReport(str(tmp_path / "lits")).write_results([test], 0)
    with pytest.raises(ElementTree.ParseError):
        ElementTree.parse(tmp_path / "lits")
