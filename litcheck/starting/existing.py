"""Finds the lit suites of a project, and the command that runs each. No configuration is executed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.reports.commands import as_argument
from litcheck_harness.suite.settings import FILE_NAME

SOME_BUILD = "BUILD"
_CONFIGS = (FILE_NAME, "lit.cfg.py", "lit.cfg")
_SITE_CONFIGS = ("lit.site.cfg.py", "lit.site.cfg")
_WITHOUT_SUITES = ("Inputs", "Output", "node_modules", "site-packages")
_DEPTH = 4


class ExistingSuite(NamedTuple):
    config: Path
    build_dir: str | None
    """If a build configures the suite. It is SOME_BUILD where the project has no build, or several."""

    @property
    def arguments(self) -> list[str]:
        """For `litcheck run`."""
        folder = as_argument(self.config.parent.as_posix())
        return [f"--build-dir={self.build_dir}", folder] if self.build_dir else [folder]


def config_in(folder: Path) -> Path | None:
    for name in (*_CONFIGS, *_SITE_CONFIGS):
        if (folder / name).is_file():
            return folder / name
    return None


def existing_suites(folder: Path) -> list[ExistingSuite]:
    """Those in and below the folder, or else the one that it is part of."""
    configs, builds = [], []
    for found in _configs_and_builds(folder):
        if found.name == "CMakeCache.txt":
            builds.append(found.parent)
        else:
            configs.append(found)
    if not configs:
        configs = list(_config_above(folder))
    build = builds[0].as_posix() if len(builds) == 1 else SOME_BUILD
    return [ExistingSuite(config, build if _needs_build(config) else None) for config in configs]


def _configs_and_builds(folder: Path) -> Iterator[Path]:
    """Neither a suite nor a build is searched any further."""
    for name, subfolders, files in os.walk(folder):
        here = Path(name)
        config = config_in(here)
        is_build = "CMakeCache.txt" in files and here != folder
        if is_build:
            yield here / "CMakeCache.txt"
        elif config:
            yield config
        if is_build or config or len(here.relative_to(folder).parts) == _DEPTH:
            subfolders.clear()
        subfolders[:] = sorted(each for each in subfolders if not each.startswith(".") and each not in _WITHOUT_SUITES)


def _config_above(folder: Path) -> Iterator[Path]:
    for parent in folder.resolve().parents:
        if config := config_in(parent):
            yield Path(os.path.relpath(config))
            return


def _needs_build(config: Path) -> bool:
    return any((config.parent / f"{name}.in").is_file() for name in _SITE_CONFIGS)
