import pytest

from litcheck.cli import COMMANDS
from litcheck.version import VERSION


def test_version(litcheck):
    assert litcheck("--version").stdout == f"litcheck {VERSION}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(litcheck, command):
    assert f"  {command} " in litcheck("--help").stdout
    done = litcheck(command, "--help")
    assert done.returncode == 0
    assert "usage:" in done.stdout.lower()


@pytest.mark.parametrize("arguments", [[], ["rn"]])
def test_a_missing_or_unknown_command_is_an_error(litcheck, arguments):
    done = litcheck(*arguments)
    assert done.returncode == 2
    assert "litcheck: error:" in done.stderr
