"""Finds the build's reducer, and runs it."""

import hashlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from litcheck_harness.causes.messages import gist_of
from litcheck_harness.passes.builds import BuildRunner
from litcheck_harness.problem import Problem
from litcheck_harness.reduction.compilation import LoneCompilation, without_file_name
from litcheck_harness.shell.checkers import option_values
from litcheck_harness.system.current import host
from litcheck_harness.system.descendants import kill_descendants
from litcheck_harness.tools.toolchain import program_in

_POLL_SECONDS = 0.1


def find_reducer(compilation: LoneCompilation, builds: Sequence[BuildRunner]) -> str | Problem:
    """It must lie beside the compiler: one of another release may write what the compiler cannot read."""
    is_mlir = compilation.suffix == ".mlir"
    name = "mlir-reduce" if is_mlir else "llvm-reduce"
    for build in builds:
        program = build.locate(compilation.program)
        if not os.path.isabs(program):
            continue
        for path in (program, os.path.realpath(program)):
            version = re.search(r"-\d+$", host.program_name(path))
            if reducer := program_in(os.path.dirname(path), name + (version[0] if version else "")):
                return reducer
    package = "mlir-22-tools" if is_mlir else "llvm-22"
    return Problem(
        f"there is no {name} beside {host.program_name(compilation.program)}; build the target {name}, "
        f"or install it (Debian: {package}) and name its folder with --llvm"
    )


def smaller_inputs(
    reducer: str, compilation: LoneCompilation, is_interesting: Callable[[bytes], bool], deadline: float
) -> Iterator[bytes | Problem]:
    """Each candidate that is interesting, until the reducer ends or the deadline passes. A Problem comes last."""
    with tempfile.TemporaryDirectory(prefix="litcheck-") as name, closing(host.open_questions(Path(name))) as questions:
        folder = Path(name)
        source, log = folder / f"input{compilation.suffix}", folder / "log"
        source.write_bytes(compilation.input)
        command = [reducer, str(source), *_flags(compilation, questions.program), "-o", str(folder / "output")]
        with log.open("wb") as output:
            env = {**os.environ, "TMPDIR": name, "TMP": name}
            process = subprocess.Popen(
                command, cwd=name, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        verdicts: dict[bytes, bool] = {}
        try:
            while process.poll() is None and time.monotonic() < deadline:
                path = questions.take(_POLL_SECONDS)
                if path is None:
                    continue
                candidate = (folder / path).read_bytes()
                # In its later rounds a reducer proposes the same again.
                digest = hashlib.sha1(without_file_name(candidate)).digest()
                if digest not in verdicts:
                    verdicts[digest] = is_interesting(candidate)
                holds = verdicts[digest]
                # mlir-reduce takes a failure of its test for interesting, and llvm-reduce a success.
                questions.answer(int(holds if compilation.suffix == ".mlir" else not holds))
                if holds and folder / path != source:
                    yield candidate
            if process.returncode:
                yield Problem(f"{host.program_name(reducer)} failed: {gist_of(log.read_text(errors='replace'))}")
        finally:
            if process.poll() is None:
                kill_descendants(process.pid)
                process.kill()
                process.wait()


def _flags(compilation: LoneCompilation, test: Path) -> list[str]:
    if compilation.suffix == ".mlir":
        flags = [f"--reduction-tree=traversal-mode=0 test={{{test}}}"]
        return flags + [flag for flag in compilation.flags if flag.endswith("-allow-unregistered-dialect")]
    flags = [f"--test={test}", "-j=1"]
    if compilation.suffix == ".mir":
        flags.append("-simplify-mir")
        flags += [f"-mtriple={triple}" for triple in option_values(compilation.flags, "mtriple")]
    return flags
