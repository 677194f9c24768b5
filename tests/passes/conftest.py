import pytest


@pytest.fixture
def patched_build(tmp_path, llvm_bin):
    """Makes a folder of tools in which a flag stands for a patch to each."""

    def make(name, **flags):
        folder = tmp_path / name
        folder.mkdir()
        for tool in ("opt", "llc", "clang", "mlir-opt"):
            flag = flags.get(tool.replace("-", "_"), "")
            (folder / tool).write_text(f'#!/bin/sh\nexec {llvm_bin / tool} "$@" {flag}\n')
            (folder / tool).chmod(0o755)
        return folder

    return make
