"""An LLVM build, and the map from source configurations to site configurations that its `llvm-lit` holds."""

import os
import runpy
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from litcheck_harness.lit_adapter.config import problem_in_python
from litcheck_harness.lit_adapter.patches import replaced
from litcheck_harness.problem import Problem
from litcheck_harness.tools.toolchain import tool_folder


class Build(NamedTuple):
    tools: str | None
    params: Mapping[str, Any]


def read_build(folder: str) -> Build | Problem:
    launcher = os.path.abspath(os.path.join(folder, "bin", "llvm-lit"))
    tools = tool_folder(folder)
    if not os.path.isfile(launcher):
        return Build(tools, {}) if tools else Problem(f"--build-dir: {folder} has no bin/llvm-lit, opt or llc")
    try:
        # Under another name than __main__ the script only builds its map. It also puts its own lit on the path.
        with replaced(sys, "path", list(sys.path)):
            names = runpy.run_path(launcher, run_name="llvm_lit")
    except Exception as error:
        return problem_in_python(error, launcher)
    params = dict(names.get("builtin_parameters", {}))
    config_map = params.get("config_map", names.get("config_map"))
    if not isinstance(config_map, dict):
        return Problem("holds no map of site configurations", launcher)
    # Some versions of the script resolve symbolic links in the keys, and lit looks them up unresolved.
    return Build(tools, {**params, "config_map": _ConfigMap({os.path.realpath(k): v for k, v in config_map.items()})})


class _ConfigMap(dict[str, str]):
    def get(self, key: str, default: Any = None) -> Any:
        return super().get(os.path.realpath(key), default)
