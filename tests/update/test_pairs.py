"""The bytes that each kind, version and flag writes, as pairs of files in `pairs/KIND`.

Each line of `cases.txt` names a file of `before/`, the file of `after/` that it must become, who must write it
(`update`, the `shim` that its NOTE line names, or `both`), and the flags. To add a case, add its line and run this file
with REWRITE_PAIRS=1, then read what was written.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

PAIRS = Path(__file__).with_name("pairs")


class Case(NamedTuple):
    before: Path
    after: Path
    writer: str
    flags: list[str]

    def __str__(self):
        return f"{self.after.parts[-3]}/{self.after.name}-{self.writer}"

    @property
    def script(self):
        """Any of the kind's files names it, so that a new case needs no file of its own yet."""
        notes = (re.search(r"utils/(update_\w+\.py)", path.read_text()) for path in sorted(self.after.parent.iterdir()))
        return next(note[1] for note in notes if note)


def read_cases():
    for listing in sorted(PAIRS.glob("*/cases.txt")):
        for before, after, who, *flags in map(str.split, listing.read_text().splitlines()):
            for writer in ("update", "shim") if who == "both" else (who,):
                yield Case(listing.parent / "before" / before, listing.parent / "after" / after, writer, flags)


CASES = list(read_cases())


@pytest.mark.parametrize("case", CASES, ids=str)
def test_pair(case, litcheck, llvm_bin, tmp_path):
    test = Path(shutil.copy(case.before, tmp_path / case.after.name))
    command = ["update"] if case.writer == "update" else ["shim", case.script]
    done = litcheck(*command, test.name, *case.flags, env={"PATH": f"{llvm_bin}{os.pathsep}{os.environ['PATH']}"})
    assert done.returncode == 0, done.stderr
    if os.environ.get("REWRITE_PAIRS"):
        shutil.copy(test, case.after)
    assert test.read_bytes().decode() == case.after.read_bytes().decode()


def test_every_result_passes_under_stock_lit_and_filecheck(llvm_bin, tmp_path):
    results = {case.after for case in CASES}
    assert results == set(PAIRS.glob("*/after/*"))
    shutil.copytree(PAIRS, tmp_path / "pairs")
    suffixes = sorted({path.suffix for path in results})
    config = f"import lit.formats\nconfig.name = 'pairs'\nconfig.suffixes = {suffixes}\nconfig.excludes = ['before']\n"
    config += "config.substitutions.append(('%clang_cc1', 'clang -cc1'))\n"
    (tmp_path / "pairs/lit.cfg.py").write_text(f"{config}config.test_format = lit.formats.ShTest()\n")
    lit = [sys.executable, "-c", "from lit.main import main; main()", "-sv", f"--path={llvm_bin}", tmp_path / "pairs"]
    done = subprocess.run(lit, capture_output=True, text=True)
    assert re.search(rf"Passed *: {len(results)} ", done.stdout), done.stdout + done.stderr


def flags_in(cases):
    return {flag.partition("=")[0] for case in cases for flag in case.flags}


def flags_of(help_text):
    """By their long names."""
    return set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", help_text))


def test_every_kind_and_flag_of_update_has_a_pair(litcheck):
    help_text = litcheck("update", "--help").stdout
    kinds = re.search(r"of checks: (.*?), or a format", " ".join(help_text.split()))[1].split(", ")
    assert set(kinds) == {case.after.parts[-3] for case in CASES}
    recorded = flags_of(help_text.partition("records all but --function:")[2])
    assert "--check-globals" in recorded
    assert recorded - flags_in(case for case in CASES if case.writer == "update") == set()


def test_every_flag_of_every_script_has_a_pair(litcheck):
    for script in re.findall(r"update_\w+\.py", litcheck("shim", "--help").stdout):
        cases = [case for case in CASES if case.writer == "shim" and case.script == script]
        flags = flags_of(litcheck("shim", script, "--help").stdout)
        unrecorded = {"--help", "--verbose", "--update-only", "--force-update"}
        assert {flag for flag in flags - unrecorded - flags_in(cases) if not flag.endswith("-binary")} == set(), script
