"""What the benchmarks of a suite's generated tests share: their command line, and a copy to work on."""

import argparse
import shutil
from pathlib import Path

from litcheck_harness.reading.note import starts_generated


def read_flags(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm", default="embedded")
    parser.add_argument("suite", type=Path)
    return parser.parse_args()


def generated_in_a_copy(suite: Path, scratch: Path) -> list[Path]:
    copy = shutil.copytree(suite, scratch / "suite", copy_function=shutil.copyfile)
    return [path for path in copy.rglob("*") if path.is_file() and starts_generated(str(path))]
