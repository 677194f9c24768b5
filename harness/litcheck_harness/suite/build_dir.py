"""A build: its tools, and the site configuration that it has for each suite of the sources."""

import os
import runpy
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from litcheck_harness.lit_adapter.config import ConfigError, LitConfig, problem_in_python
from litcheck_harness.lit_adapter.patches import replaced
from litcheck_harness.lit_adapter.site_configs import source_folder
from litcheck_harness.problem import Problem
from litcheck_harness.tools.toolchain import tool_folder


@dataclass
class Build:
    folder: str
    lit_config: LitConfig
    tools: str | None
    """The folder of its `opt` and `llc`."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """What its `bin/llvm-lit` gives lit, if it has one."""

    def site_config(self, folder: str, own_config: str | None) -> str | None:
        """For a folder of the sources, which may have a Python configuration of its own. Raises ConfigError."""
        if own_config and (site := self._launchers_map.get(os.path.realpath(own_config))):
            return site
        if "config_map" in self.params and not own_config:
            return None  # LLVM's builds are too large to search for nothing.
        sites = [site for site, source in self._sources.items() if source == os.path.realpath(folder)]
        if len(sites) > 1:
            listed = "".join(f"\n    {os.path.dirname(site)}" for site in sites)
            raise ConfigError(
                Problem(f"the build configures it more than once; choose one --build-dir:{listed}", folder)
            )
        if own_config and not sites and not self.tools:
            # Run alone, the suite would test whatever tools are on PATH.
            unknown = Problem(f"no site configuration in {self.folder} loads this file", own_config)
            raise ConfigError(next((found for found in self._sources.values() if isinstance(found, Problem)), unknown))
        return sites[0] if sites else None

    def site_configs(self) -> Iterator[str]:
        for folder, subfolders, files in os.walk(os.path.abspath(self.folder)):
            subfolders[:] = sorted(
                name for name in subfolders if name not in ("CMakeFiles", "Inputs", "Output", ".git")
            )
            yield from [os.path.join(folder, name) for name in self.lit_config.site_config_names if name in files][:1]

    @cached_property
    def _launchers_map(self) -> dict[str, str]:
        # Some versions of the script resolve symbolic links in the keys, and some do not.
        return {os.path.realpath(source): site for source, site in self.params.get("config_map", {}).items()}

    @cached_property
    def _sources(self) -> dict[str, str | Problem | None]:
        found = {site: source_folder(site, self.lit_config) for site in self.site_configs()}
        return {site: os.path.realpath(source) if isinstance(source, str) else source for site, source in found.items()}


def read_build(folder: str, lit_config: LitConfig) -> Build | Problem:
    """Also gives `lit_config` those of the build's parameters that the user did not set."""
    if not os.path.isdir(folder):
        return Problem(f"the build folder {folder} does not exist")
    build = Build(folder, lit_config, tool_folder(folder))
    launcher = os.path.abspath(os.path.join(folder, "bin", "llvm-lit"))
    if os.path.isfile(launcher):
        params = _launchers_params(launcher)
        if isinstance(params, Problem):
            return params
        build.params = params
        lit_config.params = {name: params[name] for name in params if name != "config_map"} | lit_config.params
    elif not build.tools and not any(build.site_configs()):
        return Problem(f"the build folder {folder} has no {lit_config.site_config_names[0]}, bin/llvm-lit, opt or llc")
    return build


def _launchers_params(launcher: str) -> dict[str, Any] | Problem:
    try:
        # Under another name than __main__ the script only builds its map. It also puts its own lit on the path.
        with replaced(sys, "path", list(sys.path)):
            names = runpy.run_path(launcher, run_name="llvm_lit")
    except Exception as error:
        return problem_in_python(error, launcher)
    params = {"config_map": names.get("config_map"), **names.get("builtin_parameters", {})}
    return (
        params if isinstance(params["config_map"], dict) else Problem("holds no map of site configurations", launcher)
    )
