"""With a tool that aborts now and then, litcheck fails the tests that stock lit fails."""

import json
import random
import subprocess
import sys

import pytest

# Each call takes the next letter of a file of fates, and aborts on an `x`. So a call too many shifts every later one.
NATIVE = """
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void draw(void) {
  FILE *calls = fopen(FOLDER "/calls", "a"), *fates = fopen(FOLDER "/fates", "r");
  fseek(fates, ftell(calls), SEEK_SET);
  int fate = fgetc(fates);
  fputc('.', calls), fclose(calls), fclose(fates);
  if (fate == 'x') abort();
}
__attribute__((constructor)) static void load(void) { if (AS_IT_LOADS) draw(); }
int main(void) { if (!AS_IT_LOADS) draw(); }
"""
PYTHON = """
import os
def draw():
    with open(f"{FOLDER}/calls", "a") as calls, open(f"{FOLDER}/fates") as fates:
        fate = fates.read()[calls.tell()]
        calls.write(".")
    if fate == "x":
        os.abort()
if AS_IT_LOADS:
    draw()
def main():
    if not AS_IT_LOADS:
        draw()
"""


@pytest.mark.parametrize("as_it_loads", [0, 1])
@pytest.mark.parametrize("language", ["native", "python"])
def test_a_tool_that_aborts_on_a_tenth_of_its_calls(suite, write, run, tmp_path, language, as_it_loads):
    chance = random.Random(f"{language} {as_it_loads}")
    write({"fates": "".join(chance.choices(".x", [9, 1], k=200))})
    folder = suite({f"{number:02}.test": "RUN: llvm-tool\n" * chance.randint(1, 2) for number in range(40)})
    if language == "native":
        (tmp_path / "bin").mkdir()
        command = ["cc", "-xc", "-", f'-DFOLDER="{tmp_path}"', f"-DAS_IT_LOADS={as_it_loads}", "-o", "bin/llvm-tool"]
        subprocess.run(command, input=NATIVE, text=True, cwd=tmp_path, check=True)
    else:
        module = f"FOLDER, AS_IT_LOADS = '{tmp_path}', {as_it_loads}{PYTHON}"
        write({"bin/llvm-tool": f"#!{sys.executable}\nfrom fated import main\nmain()", "bin/fated.py": module})
    flags = ["-j1", "--order=lexical", f"--path={tmp_path}/bin", folder]

    subprocess.run([sys.executable, "-c", "from lit.main import main; main()", "-o", tmp_path / "lit.json", *flags])
    tests = json.loads((tmp_path / "lit.json").read_text())["tests"]
    expected = {test["name"].split(" :: ")[1]: test["code"] for test in tests}
    (tmp_path / "calls").unlink()
    done = run(*flags)

    assert "FAIL" in expected.values()
    assert done.codes == expected
    assert ("--no-warm" in done.stdout) == (not as_it_loads)
