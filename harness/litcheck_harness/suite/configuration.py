"""Completes a suite's configuration: its `litcheck.yaml`, and the tools that the user chose."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from litcheck_harness.lit_adapter.config import ConfigError
from litcheck_harness.lit_adapter.internals import ShTest
from litcheck_harness.lit_adapter.llvm_tree import has_percent_t, lacks_shell_feature
from litcheck_harness.llvm import embedded
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.problem import Problem
from litcheck_harness.shell.syntax import shield
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.settings import Settings
from litcheck_harness.suite.test import Suite
from litcheck_harness.system.current import host
from litcheck_harness.tools.toolchain import EMBEDDED_TOOLS, LLVM_TOOLS, Toolchain, tool_folder
from litcheck_harness.tools.warm.policy import WarmPolicy

DEFAULT_SUFFIXES = (".ll", ".mir", ".mlir", ".test")


def configure(config: Any, settings: Settings, options: SuiteOptions, *, in_python: bool, lone: bool = False) -> None:
    """Lays the settings over lit's configuration of a suite, and leaves the Suite in `config.litcheck`."""
    if not in_python:
        config.test_format = ShTest()
        config.suffixes = set(DEFAULT_SUFFIXES)
        config.excludes.add("Inputs")
    if lacks_shell_feature(config):
        set_features(config, {"shell": True})
    _apply(settings, config, options)
    toolchain = _toolchain(settings, options, config.environment.get("PATH", ""), lone)
    if not in_python:
        config.available_features |= _default_features(toolchain, config.environment["PATH"])
    warm = WarmPolicy(
        enabled=options.warm,
        extra_tools=(*options.warm_tools, *settings.warm),
        later_imports=options.warm_imports or settings.warm_imports,
    )
    slashes = bool(options.params.get("use_normalized_slashes"))
    config.litcheck = Suite(settings, toolchain, warm, in_python, _bash(options), has_percent_t(config), slashes)


def set_features(config: Any, presence: Mapping[str, bool]) -> None:
    if presence:
        features = {**dict.fromkeys(config.available_features, True), **presence}
        # lit takes a list as well as a set, and a local configuration will expect the kind that its suite chose.
        config.available_features = type(config.available_features)(filter(features.get, features))


def _apply(settings: Settings, config: Any, options: SuiteOptions) -> None:
    config.name = settings.name or config.name
    config.suffixes = set(settings.suffixes) or config.suffixes
    config.excludes.update(settings.excludes)
    set_features(config, dict.fromkeys(settings.features, True))
    environment, substitutions = dict(settings.environment), dict(settings.substitutions)
    if settings.path and (name := settings.root_substitution):
        root = os.path.dirname(os.path.abspath(settings.path))
        environment = {key: value.replace(name, root) for key, value in environment.items()}
        substitutions = {
            key: value.replace(name, shield(root)) for key, value in (substitutions | {name: name}).items()
        }
    config.environment.update(environment)
    if settings.search_path:
        config.environment["PATH"] = _search_path(settings, options, config.environment["PATH"])
    # lit takes each name as a regex. The longest go first, so that %opt cannot take a bite out of %opt-flags.
    names = sorted(substitutions, key=len, reverse=True)
    config.substitutions[:0] = [(_literal_pattern(name), substitutions[name]) for name in names]
    if settings.timeout is not None and options.timeout is None:
        config.maxIndividualTestTime = settings.timeout


def _bash(options: SuiteOptions) -> str:
    found = shutil.which("bash", path=os.pathsep.join(options.path)) or shutil.which("bash")
    return os.path.abspath(found) if found else ""


def _literal_pattern(name: str) -> str:
    # REDEFINE finds a substitution by the spelling of its pattern, and such a name is safe as it is.
    return name if re.fullmatch(r"%\{[A-Za-z_][\w:-]*\}", name) else re.escape(name)


def _search_path(settings: Settings, options: SuiteOptions, rest: str) -> str:
    for folder in settings.search_path:
        if not os.path.isdir(folder):
            # Further down the path there may be an installed copy of the tool, which would pass for the build's.
            raise ConfigError(Problem(f"{folder} is no folder", settings.path, settings.lines["search-path"]))
    return os.pathsep.join([*map(os.path.abspath, options.path), *settings.search_path, rest])


def _toolchain(settings: Settings, options: SuiteOptions, search_path: str, lone: bool) -> Toolchain:
    if options.llvm:
        # Whoever asks for the embedded LLVM asks for all of its tools, FileCheck among them.
        is_all_ours = options.llvm == EMBEDDED and options.filecheck == "auto"
        toolchain = Toolchain.named(options.llvm, "builtin" if is_all_ours else options.filecheck)
    elif settings.llvm and not options.build_dir:
        llvm = EMBEDDED if settings.llvm == EMBEDDED else tool_folder(settings.llvm)
        if not llvm:
            raise ConfigError(Problem(f"{settings.llvm} has no opt or llc", settings.path, settings.lines["llvm"]))
        toolchain = Toolchain.named(llvm, options.filecheck)
    else:
        # The embedded llvm-as would write bitcode that an older, installed opt cannot read.
        tools = LLVM_TOOLS if shutil.which("opt", path=search_path) else EMBEDDED_TOOLS
        missing = [tool for tool in tools if lone and host.has_fast_paths and not shutil.which(tool, path=search_path)]
        toolchain = Toolchain(dict.fromkeys(missing, EMBEDDED), None, options.filecheck)
    return replace(toolchain, replacements={**toolchain.replacements, **options.binaries})


def _default_features(toolchain: Toolchain, search_path: str) -> set[str]:
    """What LLVM's own configuration would have found, for the tests of a suite that has none."""
    features = {f"system-{platform.system().lower()}", "default_triple"}
    tool = toolchain.replacement("opt") or shutil.which("opt", path=search_path)
    if tool == EMBEDDED:
        features.add("asserts")
        targets = list(embedded.REGISTERED_TARGETS)
    elif tool and (config := shutil.which("llvm-config", path=os.path.dirname(os.path.realpath(tool)))):
        answer = subprocess.run([config, "--assertion-mode", "--targets-built"], capture_output=True, text=True)
        asserts, *targets = answer.stdout.lower().split() or ["off"]
        features.update(["asserts"] if asserts == "on" else [])
    else:
        targets = []
    return features | {f"{target}-registered-target" for target in targets}
