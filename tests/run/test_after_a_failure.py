"""Lines that lit would not have run: their targets get a result, with no trace left and no hang."""

import pytest

FIRST = "RUN: echo first > %t && mkdir %t.dir && echo first > %t.dir/f && FileCheck %s --check-prefix=A < %t\nA: no\n"
LAST = "RUN: echo b | FileCheck %s --check-prefix=B\nB: no\n"


@pytest.mark.parametrize("in_bash", [False, True])
def test_later_lines_use_the_temporary_files_which_are_then_put_back(suite, run, in_bash):
    later = """\
RUN: rm -r %t.dir && mkdir -p %t.dir && echo new > %t.new && cd %t.dir
RUN: cp %t.new made && mv made %t && sh -c 'mktemp' > /dev/null
RUN: FileCheck %s --check-prefix=C < %t
C: new
"""
    folder = suite({"a.test": FIRST + later + LAST}, f"config.test_format = lit.formats.ShTest({in_bash})")
    assert "Failed targets: A, B\n" in run(folder).outputs["a.test"]
    output = folder / "Output"
    left = {str(path.relative_to(output)): path.read_text() for path in output.rglob("*") if path.is_file()}
    assert left == {"a.test.tmp": "first\n", "a.test.tmp.dir/f": "first\n"}


@pytest.mark.parametrize(
    "line",
    [
        "rm %S/kept",
        "echo new > %S/kept",
        "not sh -c 'mv %S/kept %t.moved; false'",
        "ln -s %S/kept %t.link && echo new > %t.link",
        "ln %S/kept %t.link && echo new > %t.link",
        "chmod 0 %S/kept",
        "sh -c 'kill $PPID'",
    ],
)
def test_any_other_change_is_not_made_and_ends_the_test(suite, run, line):
    folder = suite({"a.test": f"{FIRST}RUN: {line}\n{LAST}", "kept": "old"})
    before = (folder / "kept").stat()
    done = run(folder)
    assert done.codes == {"a.test": "FAIL"} and "Failed targets: A\n" in done.outputs["a.test"]
    assert (folder / "kept").stat().st_ctime_ns == before.st_ctime_ns


def test_a_later_line_that_hangs_is_given_up(suite, run):
    done = run(suite({"a.test": f"{FIRST}RUN: sleep 100000\n{LAST}"}))
    assert done.codes == {"a.test": "FAIL"} and "Failed targets: A\n" in done.outputs["a.test"]


def test_a_flaky_pass_shows_the_attempt_that_failed(suite, run):
    text = "ALLOW_RETRIES: 1\nRUN: sh %S/tool.sh %t | FileCheck %s\nCHECK: settled"
    done = run(suite({"a.test": text, "tool.sh": "test -e $1 && echo settled || echo not ready; touch $1"}))
    assert done.codes == {"a.test": "FLAKYPASS"}
    assert "not ready" in done.outputs["a.test"].partition("Attempt 1 of 2 failed")[2]
