"""Gives a suite of an LLVM tree what that tree's own lit would: its `lit.llvm`, and `%T` while it had one."""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from litcheck_harness.lit_adapter.patches import replaced


@contextmanager
def llvm_config_of_the_tree() -> Iterator[None]:
    """`lit.llvm` holds a release's features and tool names, so it is part of the tree's configuration."""
    import lit.llvm
    import lit.util

    installed = lit.llvm.initialize

    def initialize(lit_config: Any, test_config: Any) -> None:
        if folder := _lit_of_the_tree(test_config):
            for name, helper in runpy.run_path(str(folder / "util.py")).items():
                vars(lit.util).setdefault(name, helper)
            llvm_config = runpy.run_path(str(folder / "llvm/config.py"))["LLVMConfig"]
            lit.llvm.llvm_config = llvm_config(lit_config, test_config)
        else:
            installed(lit_config, test_config)
            test_config.has_installed_llvm_config = True

    with replaced(lit.llvm, "initialize", initialize):
        yield


def lacks_shell_feature(config: Any) -> bool:
    """A suite that uses bash was written for a `lit.llvm` that then offered the feature `shell`."""
    return hasattr(config, "has_installed_llvm_config") and getattr(config.test_format, "execute_external", False)


def has_percent_t(config: Any) -> bool:
    folder = _lit_of_the_tree(config)
    return folder is not None and any(
        spelling in (folder / "TestRunner.py").read_bytes() for spelling in (b'("T", tmpDir)', b'("%T", tmpDir)')
    )


def _lit_of_the_tree(config: Any) -> Path | None:
    root = getattr(config, "llvm_src_root", None)
    folder = Path(root, "utils/lit/lit") if root and isinstance(root, str) else None
    return folder if folder and (folder / "llvm/config.py").is_file() else None
