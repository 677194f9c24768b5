"""litcheck's FileCheck beside LLVM's and PyPI's: `python -m ci.benchmarks.filecheck`.

Times are CPU times, the least of several runs taken in turns. Exits with 1 if a goal is missed.
"""

import argparse
import compileall
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from litcheck_harness.builtin_programs import filecheck
from litcheck_harness.builtin_programs.call import Call
from litcheck_harness.system.posix import require_posix

require_posix()

ROOT = Path(__file__).parents[2]
LITCHECK = [str(Path(sys.executable).with_name("litcheck")), "filecheck"]
PYPI = [str(Path(sys.executable).with_name("filecheck"))]


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


def as_process(command: Sequence[str], must_pass: bool = True) -> Cost:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    _, status, usage = os.wait4(os.posix_spawn(command[0], list(command), os.environ, file_actions=quiet), 0)
    if status and must_pass:
        sys.exit(f"failed: {shlex.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_worker(arguments: Sequence[str]) -> Cost:
    start = time.process_time()
    if filecheck.run(Call(["FileCheck", *arguments], "", {}, bytes)).status:
        sys.exit(f"failed: {shlex.join(arguments)}")
    return Cost(time.process_time() - start)


def least_costs(contenders: Mapping[str, Callable[[], Cost]], rounds: int) -> list[Cost]:
    turns = [[measure() for measure in contenders.values()] for _ in range(rounds)]
    least = [min(costs) for costs in zip(*turns, strict=True)]
    for name, cost in zip(contenders, least, strict=True):
        print(f"  {name:<40}{cost.seconds * 1000:9.1f} ms")
    return least


def saved(folder: Path, name: str, checks: Sequence[str], lines: Sequence[str]) -> list[str]:
    """Writes a check file and an input, and returns FileCheck's arguments for them."""
    (folder / f"{name}.checks").write_text("\n".join([*checks, ""]))
    (folder / f"{name}.input").write_text("\n".join([*lines, ""]))
    return [str(folder / f"{name}.checks"), f"--input-file={folder / name}.input"]


def generated(folder: Path, functions: int) -> list[str]:
    """Fifty check lines a function, in the style of the updater. Random operands keep most lines distinct."""
    random, checks, lines = Random(0), [], []
    for function in range(functions):
        checks += [f"; CHECK-LABEL: define i32 @f{function}(", "; CHECK-SAME: i32 [[A:%.*]]) #[[ATTR0:[0-9]+]] {"]
        lines.append(f"define i32 @f{function}(i32 %a) #0 {{")
        values = [("[[A]]", "%a")]
        for index in range(47):
            constant, operation = str(random.randrange(10_000)), random.choice(("add", "mul", "xor", "shl"))
            left, right = random.choice(values), random.choice(values) if index % 3 else (constant, constant)
            checks.append(f"; CHECK-NEXT:    [[TMP{index}:%.*]] = {operation} i32 {left[0]}, {right[0]}")
            lines.append(f"  %{index} = {operation} i32 {left[1]}, {right[1]}")
            values.append((f"[[TMP{index}]]", f"%{index}"))
        checks.append("; CHECK-NEXT:    ret i32 [[TMP46]]")
        lines += ["  ret i32 %46", "}"]
    return saved(folder, f"generated-{functions}", checks, lines)


def slow_patterns(folder: Path, lines: int) -> dict[str, list[str]]:
    """Work that needs more than literals and runs of a class."""
    random = Random(0)
    operands = [(random.randrange(256), random.randrange(10_000)) for _ in range(lines)]
    code = [f"  {random.choice(('v_add', 'v_sub'))}_f32_e32 v{a}, v{a}, {b}" for a, b in operands]
    long = ["".join(random.choices("abcdefgh ", k=297)) + "ab;" for _ in range(10)]
    styles = {
        "alternations of words": "{{v_add|v_sub}}_f32{{(_e32|_e64)?}} v%(a)d, v%(a)d, %(b)d",
        "alternations of classes": "_f32_e32 [[R:v[0-9]+|s[0-9]+|vcc]], {{[sv][0-9]+|m0}}, %(b)d{{ |$}}",
        "alternations, each its own": "_f32_e32 v%(a)d, v%(a)d, {{%(b)d|0x%(a)d%(b)d}}",
        "back-references": "v_{{.*}} [[R:v[0-9]+]], [[R]], %(b)d",
    }
    works = {
        f"{lines:,} {name}": ([f"CHECK: {style % {'a': a, 'b': b}}" for a, b in operands], code)
        for name, style in styles.items()
    }
    works[f"an alternation that {10 * lines:,} lines lack"] = ["CHECK-NOT: {{scratch|buffer_(load|store)}}"], code * 10
    works[f"a group that spans {lines:,} lines"] = ["CHECK: begin{{(.|[[:space:]])*}}end"], ["begin", *code, "end"]
    works["two `.*` back-references, 10 lines of 300 bytes"] = ["CHECK-NOT: [[A:.+]] [[B:.*]] [[A]] [[B]];"], long
    works["the same, with nothing between"] = ["CHECK-NOT: [[A:.*]][[B:.*]]a[[A]][[B]];"], long
    return {name: saved(folder, f"slow-{index}", *work) for index, (name, work) in enumerate(works.items())}


def real(folder: Path, test: Path, tools: Path) -> list[str]:
    """FileCheck's arguments for the first RUN line of a test, `opt ... | FileCheck ...`."""
    run_line = re.findall(r"RUN: *(opt .*)\| *FileCheck (.*)", test.read_text())[0]
    producer, arguments = (part.replace("%s", shlex.quote(str(test))) for part in run_line)
    output = subprocess.check_output(f"{shlex.quote(str(tools))}/{producer}", shell=True)
    (folder / "real.input").write_bytes(output)
    return [*shlex.split(arguments), f"--input-file={folder / 'real.input'}"]


def goal(what: str, figure: float, holds: bool) -> bool:
    print(f"  {what}: {figure:.2f}{'' if holds else '  MISSED'}")
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", type=Path, default=ROOT / "testsuites/amdgpu/slp/i8-phi.ll", help="the real test")
    parser.add_argument("--rounds", type=int, default=3)
    flags = parser.parse_args()
    tools = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())
    llvm = [str(tools / "FileCheck")]
    for package in ("harness", "litcheck"):
        compileall.compile_dir(ROOT / package, quiet=1)  # As installing does.

    def both(work: Sequence[str]) -> dict[str, Callable[[], Cost]]:
        return {
            "litcheck filecheck": partial(as_process, [*LITCHECK, *work]),
            "LLVM": partial(as_process, [*llvm, *work]),
        }

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(flags.test.name)
        work = real(folder, flags.test, tools)
        # PyPI's rejects some tests that LLVM's passes. Stopping early only makes it look faster.
        others = {"litcheck, in the worker": partial(in_worker, work), "PyPI": partial(as_process, PYPI + work, False)}
        ours, theirs, inside, pypi = (cost.seconds for cost in least_costs(both(work) | others, 7 * flags.rounds))
        met = [
            goal("LLVM over the worker (goal: above 1)", theirs / inside, theirs > inside),
            goal("PyPI over the process (goal: at least 3)", pypi / ours, pypi >= 3 * ours),
        ]
        print("100,000 generated lines")
        tenth = {"litcheck filecheck, 10,000 lines": partial(as_process, LITCHECK + generated(folder, 200))}
        large, reference, small = least_costs(both(generated(folder, 2000)) | tenth, flags.rounds)
        ratio, growth = large.seconds / reference.seconds, large.seconds / small.seconds
        met += [
            goal("litcheck over LLVM (goal: at most 3)", ratio, ratio <= 3),
            goal("litcheck's peak MB (goal: at most 500)", large.megabytes, large.megabytes <= 500),
            goal("ten times the lines (goal: at most 12)", growth, growth <= 12),
        ]
        for name, work in slow_patterns(folder, 30_000).items():
            print(name)
            ours, theirs = (cost.seconds for cost in least_costs(both(work), flags.rounds))
            met.append(goal("litcheck over LLVM (goal: at most 2)", ours / theirs, ours <= 2 * theirs))
        print("{{(a*)*b}} on a million a's")
        work = saved(folder, "star", ["CHECK-NOT: {{(a*)*b}}"], ["a" * 1_000_000])
        least_costs(both(work), flags.rounds)
        print("2,000 CHECK-DAG lines, shuffled")
        order = Random(0).sample(range(2000), 2000)
        checks = [f"CHECK-DAG: add [[R{index}:r[0-9]+]], {index};" for index in range(2000)]
        least_costs(both(saved(folder, "dag", checks, [f"add r{index}, {index};" for index in order])), flags.rounds)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
