"""The shell and the directives: each script has the verdict written beside it, and stock lit agrees."""

import json
import re
import subprocess
import sys

import pytest

from ci.shells.compare import compare
from ci.shells.grammar import generate

CRASH = "%python -c 'import os; os.abort()'"
BIG = '%python -c \'import sys; sys.stdout.write("line\\n" * 400000); sys.stderr.write("e" * 400000)\''

AS_LIT = {
    "true": ("PASS", "RUN: true"),
    "second-line-fails": ("FAIL", "RUN: true\nRUN: false"),
    "no-run-line": ("UNRESOLVED", "nothing"),
    "continued": ("PASS", "RUN: echo a \\\nRUN: b | grep -x 'a b'"),
    "unterminated": ("UNRESOLVED", "RUN: echo \\"),
    "no-final-newline": ("FAIL", "RUN: false"),
    "crlf": ("PASS", "RUN: echo a \\\r\nRUN: b | grep -x 'a b'\r\n"),
    "end": ("PASS", "RUN: true\nEND.\nRUN: false"),
    "define": (
        "PASS",
        "DEFINE: %{v} = a\nRUN: test %{v} = a\nREDEFINE: %{v} = b\\1\nRUN: test '%{v}' = 'b\\1'",
    ),
    "redefine-unknown": ("UNRESOLVED", "REDEFINE: %{v} = a\nRUN: true"),
    "if-else": ("PASS", "RUN: %if here %{ true %} %else %{ false %}\nRUN: %if away %{ false %}"),
    "if-unclosed": ("UNRESOLVED", "RUN: %if here %{ true"),
    "percent": ("PASS", "RUN: test %%s = '%''s' && test %(line+1) = 2"),
    "paths": ("PASS", "RUN: test %s = %S/%{s:basename} && test %t = %{t:real}"),
    "requires": ("UNSUPPORTED", "REQUIRES: here && away\nRUN: false"),
    "unsupported": ("UNSUPPORTED", "UNSUPPORTED: away || here\nRUN: false"),
    "unsupported-star": ("UNRESOLVED", "UNSUPPORTED: *\nRUN: true"),
    "xfail": ("XFAIL", "XFAIL: here\nRUN: false"),
    "xpass": ("XPASS", "XFAIL: *\nRUN: true"),
    "retries": ("FLAKYPASS", "ALLOW_RETRIES: 1\nRUN: test -e %t || not touch %t"),
    "pipefail": ("FAIL", "RUN: false | true"),
    "or": ("PASS", "RUN: false || true"),
    "and": ("PASS", "RUN: false && touch %t || not test -e %t"),
    "semicolon": ("PASS", "RUN: false; true"),
    "background": ("UNRESOLVED", "RUN: true & true"),
    "syntax": ("UNRESOLVED", "RUN: true\nRUN: true |"),
    "bang": ("PASS", f"RUN: ! false\nRUN: ! ! true\nRUN: ! {CRASH}"),
    "not-of-a-crash": ("FAIL", f"RUN: not {CRASH}"),
    "not-of-a-missing-command": ("FAIL", "RUN: not no-such-program || true"),
    "not-alone": ("FAIL", "RUN: not"),
    "not-of-a-builtin": ("PASS", "RUN: not rm %t.absent"),
    "redirections": (
        "PASS",
        "RUN: sh -c 'echo o; echo e >&2' > %t.o 2> %t.e\nRUN: sh -c 'echo e >&2' 2>> %t.e\nRUN: echo p >> %t.o\n"
        "RUN: sh -c 'echo o; echo e >&2' &> %t.b\nRUN: cat %t.o %t.e %t.b | tr -d '\\n' | grep -x opeeoe",
    ),
    "stderr-into-the-pipe": ("PASS", "RUN: sh -c 'echo o; echo e >&2' 2>&1 > %t | grep -x e\nRUN: grep -x o < %t"),
    "stderr-of-a-utility": ("PASS", "RUN: not cat %t.absent 2>&1 | grep absent"),
    "missing-input": ("UNRESOLVED", "RUN: not cat < %t.absent"),
    "unsupported-redirection": ("FAIL", "RUN: true 3> %t"),
    "glob": (
        "PASS",
        "RUN: mkdir -p %t && echo b > %t/b.x && echo a > %t/a.x\nRUN: cat %t/*.x | tr -d '\\n' | grep -x ab\n"
        "RUN: rm %t/?.x && not ls %t/*.x",
    ),
    "cd": ("PASS", "RUN: mkdir -p %t/d && cd %t && pushd d\nRUN: touch f && popd\nRUN: test -e d/f"),
    "cd-in-a-pipeline": ("FAIL", "RUN: cd / | true"),
    "environment": ("PASS", "RUN: export A=1\nRUN: env B=2 sh -c 'test $A$B = 12'\nRUN: env -u A sh -c 'test -z $A$B'"),
    "test-name": ("PASS", "RUN: sh -c 'echo $LIT_CURRENT_TESTCASE' | grep -x 'suite :: test-name.test'"),
    "umask": ("PASS", "RUN: umask 027\nRUN: sh -c umask | grep 027"),
    "ulimit": ("PASS", "RUN: ulimit -n 77\nRUN: sh -c 'ulimit -n' | grep -x 77"),
    "readfile": ("PASS", "RUN: echo -n word > %t\nRUN: test %{readfile:%t} = word"),
    "diff": ("PASS", "RUN: echo a > %t\nRUN: echo a | diff %t -\nRUN: echo b | not diff %t /dev/stdin"),
    "diff-differs": ("FAIL", "RUN: echo a > %t\nRUN: echo b | diff %t /dev/stdin"),
    "large-output": ("PASS", f"RUN: {BIG} | cat | sort | cat | wc -l | grep 400000"),
    "reader-stops-early": ("PASS", f"RUN: {BIG} | head -1 | grep -x line"),
    "empty-input": ("PASS", "RUN: wc -c | grep -x ' *0'"),
}

OURS = {
    "env-redirected": ("PASS", "RUN: env A=1 > %t\nRUN: grep -x A=1 %t"),
    "env-piped": ("FAIL", "RUN: env | false"),
    "echo-of-a-glob": ("PASS", "RUN: echo %S/echo-of-*.test > %t\nRUN: grep -Fx %s %t"),
    "bytes": ("PASS", "RUN: printf 'a\\r\\n\\377\\0' | cat | od -An -tx1 | grep '61 0d 0a ff 00'"),
    "not-crash": ("PASS", f"RUN: not --crash {CRASH}"),
    "not-crash-of-a-failure": ("FAIL", "RUN: not --crash false"),
    "endless-writer": ("FAIL", "RUN: yes | head -1"),
    "filecheck": ("PASS", "RUN: echo a | FileCheck %s\nRUN: echo b | not FileCheck %s\nCHECK: a"),
    "filecheck-fails": ("FAIL", "RUN: echo b | FileCheck %s\nCHECK: a"),
    "filecheck-dev-stdin": ("PASS", "RUN: echo a | FileCheck --input-file=/dev/stdin %s\nCHECK: a"),
    "filecheck-in-a-script": ("PASS", "RUN: sh -c 'echo a | FileCheck %s && not false'\nCHECK: a"),
    "count": ("PASS", "RUN: echo a | count 1\nRUN: echo a | not count 2"),
    "split-file": ("PASS", "RUN: split-file %s %t && grep -x part %t/p\n#--- p\npart\n"),
}


def files(cases):
    return {f"{name}.test": text.encode() for name, (_, text) in cases.items()}


def codes(cases):
    return {f"{name}.test": code for name, (code, _) in cases.items()}


def test_verdicts(suite, run):
    done = run(suite(files(AS_LIT | OURS)))
    assert done.codes == codes(AS_LIT | OURS)
    assert done.returncode == 1
    assert not [output for output in done.outputs.values() if "Traceback" in output]


def test_stock_lit_gives_the_same_verdicts(suite, tmp_path):
    report = tmp_path / "lit.json"
    command = [sys.executable, "-c", "import lit.main; lit.main.main()", "-o", report, suite(files(AS_LIT))]
    subprocess.run(command, capture_output=True)
    tests = json.loads(report.read_text())["tests"]
    assert {test["name"].split(" :: ")[1]: test["code"] for test in tests} == codes(AS_LIT)


def test_pipefail_can_be_switched_off(suite, run):
    assert run(suite({"a.test": "RUN: false | true"}, "config.pipefail = False")).codes == {"a.test": "PASS"}


def test_special_characters_in_a_path_stay_text(write, run, tmp_path):
    folder = "my tests; it's é & 100%s *"
    script = 'RUN: cat %s > %t.a && cat "%s" %t.* < %s | FileCheck %s\nCHECK: {{^}}marker\nmarker\n'
    write({f"{folder}/litcheck.yaml": "name: x", f"{folder}/a b.test": script})
    assert run(tmp_path / folder).codes == {"a b.test": "PASS"}


def test_log_shows_the_command_its_output_and_its_status(suite, run):
    output = run(suite({"a.test": "\nRUN: sh -c 'echo oops >&2; exit 3'"})).outputs["a.test"]
    assert output.startswith("Exit Code: 3\n")
    for part in ("# RUN: at line 2", "# executed command: sh -c", "# | oops", "failed with exit status: 3"):
        assert part in output


@pytest.mark.parametrize("in_bash", [False, True], ids=["lit", "bash"])
def test_generated_lines_end_as_under_stock_lit(llvm_bin, tmp_path, in_bash):
    comparisons = compare([generate(seed, in_bash) for seed in range(130)], in_bash, llvm_bin, tmp_path)
    assert [comparison.case for comparison in comparisons if comparison.differs] == []
    assert {"PASS", "FAIL"} <= {comparison.lits.verdict for comparison in comparisons}


def test_lint_names_the_lines_that_lit_gets_wrong(suite, litcheck):
    lines = ["env > %t", "not env A=1 | cat", "echo *.o", "true | cat > %t | cat", "true | cat | cat < %s"]
    portable = ["env A=1 true > %t", "echo '*.o'", "true > %t | cat", "true | cat 2>&1 > %t | cat"]
    done = litcheck("lint", suite({"a.test": "".join(f"RUN: {line}\n" for line in lines + portable)}))
    assert re.findall(r"a\.test:(\d+):.*\[not-portable\]", done.stdout) == ["1", "2", "3", "4", "5"]


def test_substitutions_with_captures(suite, run):
    config = r"""
        from lit.TestingConfig import SubstituteCaptures
        config.substitutions.append((r"%twice\((\w+)\)", SubstituteCaptures(r"\1\1")))
    """
    assert run(suite({"a.test": "RUN: test %twice(a) = aa"}, config)).codes == {"a.test": "PASS"}


def test_a_bad_directive_is_unresolved_with_its_line(suite, run):
    done = run(suite({"a.test": "RUN: true\nUNSUPPORTED: *\n", "b.test": "RUN: true\n\nALLOW_RETRIES: -1\n"}))
    assert set(done.codes.values()) == {"UNRESOLVED"}
    assert "line 2" in done.outputs["a.test"] and "line 3" in done.outputs["b.test"]


def test_the_account_of_a_python_tool_has_its_exception(suite, run):
    tool = "".join(f"def f{depth}(): f{depth + 1}()\n" for depth in range(40)) + "f0()\n"
    done = run(suite({"a.test": "RUN: %python %S/tool.py", "tool.py": tool}))
    assert "NameError" in done.stdout and "in f39" in done.stdout
