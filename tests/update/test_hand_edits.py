"""However people edit a generated test, an update changes only checks, and each added check guards what it did."""

import random
import re
import subprocess
from typing import NamedTuple

import pytest

from litcheck import check

CASES_A_SEED = 12
GUARD = "never_printed"


class Language(NamedTuple):
    suffix: str
    sign: str
    command: str
    function: str
    tail: str = ""


IR_FUNCTION = (
    "define i32 @{name}(i32 %x) {{\n  %a = call i32 @helper(i32 %x)\n  %b = xor i32 %a, {number}\n  ret i32 %b\n}}\n"
)
IR_TAIL = "declare i32 @helper(i32)\n"
LANGUAGES = {
    "ir": Language(".ll", ";", "opt -S", IR_FUNCTION, IR_TAIL),
    "assembly": Language(".ll", ";", "llc -mtriple=riscv64 -o -", IR_FUNCTION, IR_TAIL),
    "mir": Language(".ll", ";", "llc -mtriple=riscv64 -stop-after=finalize-isel -o -", IR_FUNCTION, IR_TAIL),
    "mlir": Language(
        ".mlir",
        "//",
        "mlir-opt",
        "func.func @{name}(%x: i32) -> i32 {{\n    %a = arith.constant {number} : i32\n"
        "    %b = arith.xori %x, %a : i32\n    return %b : i32\n}}\n",
    ),
    "clang": Language(
        ".c",
        "//",
        "clang -cc1 -triple x86_64 -emit-llvm -o -",
        "int {name}(int x) {{\n\treturn x ^ {number};\n}}\n",
    ),
    "mc": Language(".s", "//", "llvm-mc -triple=riscv64 -show-encoding", "{name}:\n\n  xori a0, a1, {number}\n"),
}


def is_check(line):
    return re.match(r"\s*(;|//) CHECK", line)


def code(text, language):
    lines = [line for line in text.splitlines() if not is_check(line) and line.strip(" ;/.") and "NOTE:" not in line]
    return [line.strip() for line in lines] if language.suffix == ".ll" else lines


def output_of(path, language, llvm_bin):
    tool, *flags = language.command.split()
    return subprocess.check_output([llvm_bin / tool, *flags, path], text=True)


def own_check(rng, language, output):
    words = [line.strip() for line in output.splitlines() if re.search("[a-z]{4}", line) and "\t" not in line.strip()]
    plain = [line for line in words if not re.search(r"\{\{|\[\[|10\d\d|/", line)] or [GUARD]
    sort = rng.choice(["-NOT", "-NOT", "", "", "-DAG", "-COUNT-1", "{LITERAL}"])
    return f"{language.sign} CHECK{sort}:{rng.choice([' ', ' ' * 7])}{GUARD if sort == '-NOT' else rng.choice(plain)}"


def edited(rng, text, language, output):
    """The text after a few edits that leave it passing, and the checks that they added."""
    lines, added = text.splitlines(), []
    for _ in range(300):
        if len(added) == 3:
            break
        trial, at, action = list(lines), rng.randrange(2, len(lines) + 1), rng.random()
        new = [own_check(rng, language, output)] if action < 0.8 else []
        if new:
            trial[at:at] = new
        elif action < 0.85:
            trial.insert(at, f"{language.sign} A remark.")
        elif at < len(lines) and is_check(lines[at]) and lines[at] not in added:
            if action < 0.95:
                trial[at] = re.sub(r": +", rng.choice([": ", ":\t", ":          "]), lines[at], count=1)
            elif at + 1 < len(lines) and not is_check(lines[at + 1]):
                trial[at : at + 2] = lines[at + 1], lines[at]
        if passes(trial, output) and set(new).isdisjoint(lines):
            lines, added = trial, added + new
    return "\n".join([*lines, ""]), added


def passes(lines, output):
    try:
        return bool(check("\n".join(lines), output))
    except ValueError:
        return False


def guarded(text, output):
    """The lines of the output at whose end the checks forbid the word."""
    lines = output.splitlines()
    spoilt = ("\n".join([*lines[:at], f"{line} {GUARD}", *lines[at + 1 :], ""]) for at, line in enumerate(lines))
    return {at for at, damaged in enumerate(spoilt) if not check(text, damaged)}


@pytest.mark.parametrize("kind", LANGUAGES)
def test_an_update_keeps_code_and_added_checks(tmp_path, litcheck, llvm_bin, kind):
    rng, language = random.Random(kind), LANGUAGES[kind]
    (tmp_path / "litcheck.yaml").write_text(f"search-path: [{llvm_bin}]\nsuffixes: [{language.suffix}]\n")
    paths = [tmp_path / f"{number}{language.suffix}" for number in range(CASES_A_SEED)]
    functions = [language.function.format(name=f"func{n}", number=1010 + n) for n in range(3)]
    run = f"{language.sign} RUN: {language.command} %s | FileCheck %s\n"
    for path in paths:
        path.write_text("\n".join([run, *functions, language.tail]))
    assert litcheck("update", *paths).returncode == 0

    before = {}
    for path in paths:
        output = output_of(path, language, llvm_bin)
        text, added = edited(rng, path.read_text(), language, output)
        number = str(1010 + rng.randrange(3))
        changed = "".join(line if is_check(line) else line.replace(number, "1099") for line in text.splitlines(True))
        path.write_text(changed)
        before[path] = changed, added, guarded(text, output)
    done = litcheck("update", ".")

    assert done.returncode == 0, done.stderr
    assert sum(len(added) for _, added, _ in before.values()) >= 2 * CASES_A_SEED
    for path, (old, added, was_guarded) in before.items():
        new, output = path.read_text(), output_of(path, language, llvm_bin)
        assert subprocess.run([llvm_bin / "FileCheck", path], input=output, text=True).returncode == 0, path
        assert code(new, language) == code(old, language), path
        assert [line for line in added if line not in new] == [], path
        assert guarded(new, output) >= was_guarded, path
    assert litcheck("update", "--check", ".").returncode == 0
