"""Writes a configuration for pre-commit that lints and runs a suite."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from litcheck.starting.existing import ExistingSuite
from litcheck_harness.reports.commands import as_argument
from litcheck_harness.system.paths import relative_path

_FILE_NAME = ".pre-commit-config.yaml"


def add_hooks(suites: Sequence[ExistingSuite]) -> Iterator[str]:
    """Yields what to tell the user. A configuration that exists is theirs, and is not edited."""
    root = _repository_root()
    path = Path(os.path.relpath(root / _FILE_NAME))
    repository = {"repo": "local", "hooks": _hooks(suites, root)}
    if os.path.lexists(path):
        yield f"{path.as_posix()} exists. Add this to its `repos`:"
        yield from yaml.safe_dump([repository], sort_keys=False).splitlines()
        return
    with path.open("x", encoding="utf-8", newline="\n") as file:
        yaml.safe_dump({"repos": [repository]}, file, sort_keys=False)
    yield f"wrote {path.as_posix()}; `pre-commit install` switches its hooks on"


def _repository_root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".git").exists():
            return folder
    return Path.cwd()


def _hooks(suites: Sequence[ExistingSuite], root: Path) -> list[dict[str, object]]:
    """Each takes the whole suite, since a commit that changes only the compiler must pass the tests too."""

    def from_root(path: str | Path) -> str:
        return relative_path(path, root)

    builds = {suite.build_dir for suite in suites if suite.build_dir}
    arguments = [f"--build-dir={from_root(build)}" for build in builds]
    arguments += [as_argument(from_root(suite.config.parent)) for suite in suites]
    hooks: list[dict[str, object]] = []
    for command in ("lint", "run"):
        hooks.append(
            {
                "id": f"litcheck-{command}",
                "name": f"litcheck {command}",
                "entry": shlex.join(["litcheck", command, *arguments]),
                "language": "system",
                "pass_filenames": False,
                "always_run": True,
            }
        )
    return hooks
