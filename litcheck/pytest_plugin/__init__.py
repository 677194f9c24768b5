"""The pytest plugin. Every pytest run in the environment imports this file, so it imports nothing of litcheck's."""

from collections.abc import Callable

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("litcheck", "lit tests")
    group.addoption("--litcheck", action="store_true", help="collect the lit tests in the given paths")
    flags = "litcheck's flags for tools and suites, such as '--llvm=embedded -Dname=value'"
    group.addoption("--litcheck-flags", metavar="FLAGS", action="append", default=[], help=flags)
    parser.addini("litcheck_suites", "folders whose lit tests are always collected", type="paths")
    parser.addini("litcheck_flags", flags, type="args")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("litcheck") or config.getini("litcheck_suites"):
        from litcheck.pytest_plugin.collection import LitCollection

        config.addinivalue_line("markers", "litcheck: a lit test")
        config.pluginmanager.register(LitCollection(), "litcheck-collection")


@pytest.fixture
def filecheck() -> Callable[..., None]:
    """`filecheck(text, checks, *flags)` fails the test unless FileCheck accepts the text."""
    from litcheck.pytest_plugin.fixture import check_text

    return check_text
