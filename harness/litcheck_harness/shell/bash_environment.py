"""What bash passes on to its commands, learnt by asking bash."""

import os
import subprocess
from collections.abc import Mapping
from functools import lru_cache

_ENV_PROGRAM = "/usr/bin/env"
_SETTINGS = ("BASH", "SHELLOPTS", "CDPATH", "POSIX", "EXECIGNORE", "PWD", "OLDPWD", "SHLVL", "PS4")
"""These change how bash behaves, or give it functions."""
_SET_BY_BASH = frozenset(("PWD", "OLDPWD", "SHLVL", "_"))


def exported_names(bash: str, environment: Mapping[str, str]) -> tuple[str, ...] | None:
    """In the order in which a command gets them. None if bash would heed, change or drop one of the variables."""
    if not bash or "PATH" not in environment or any(name.startswith(_SETTINGS) for name in environment):
        return None
    return _ask(bash, tuple({**environment, "LIT_CURRENT_TESTCASE": ""}.items()))


@lru_cache(maxsize=64)
def _ask(bash: str, variables: tuple[tuple[str, str], ...]) -> tuple[str, ...] | None:
    given = dict(variables)
    try:
        # The last command keeps bash from replacing itself with `env`, which it never does in lit's script.
        command = [bash, "-c", f"cd /; {_ENV_PROGRAM} -0; :"]
        answer = subprocess.run(command, env=given, stdin=subprocess.DEVNULL, capture_output=True)
    except (OSError, ValueError):
        return None
    passed_on = dict(entry.partition("=")[::2] for entry in os.fsdecode(answer.stdout).split("\0")[:-1])
    if passed_on.keys() != given.keys() | _SET_BY_BASH or passed_on["SHLVL"] != "1":
        return None
    if any(passed_on[name] != given[name] for name in given.keys() - _SET_BY_BASH):
        return None
    return tuple(passed_on)
