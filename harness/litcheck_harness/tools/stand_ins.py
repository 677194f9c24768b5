"""A folder for PATH, so that scripts and shells started by a test get the same tools as its RUN lines."""

import os
import shlex
import sys
import tempfile

from litcheck_harness.tools.toolchain import EMBEDDED, UTILITIES, Toolchain


def write_stand_ins(toolchain: Toolchain, scratch: str) -> str:
    folder = tempfile.mkdtemp(prefix="tools-", dir=scratch)
    commands = {
        tool: [sys.executable, "-P", "-m", "litcheck", tool] if replacement == EMBEDDED else [replacement]
        for tool, replacement in toolchain.replacements.items()
    }
    if toolchain.filecheck != "suite":
        commands |= {name: [sys.executable, "-P", "-m", "litcheck", "shim", name] for name in UTILITIES}
    for name, command in commands.items():
        path = os.path.join(folder, name)
        with open(path, "wb") as script:
            script.write(os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'))
        os.chmod(path, 0o755)
    return folder
