import codecs

import pytest

SLIP = "; RUN: opt -S < %s | FileCheck %s\n; Vérifie la boucle.\n; CHECK: a\n; CHECK-EMPTY\n; CHECK-NXET: b\n"
FOUND = [(4, "missing-colon"), (5, "misspelt-directive")]


def test_a_file_as_people_save_it_gives_the_clean_result(lint):
    files = {
        "clean.ll": SLIP,
        "crlf.ll": SLIP.replace("\n", "\r\n"),
        "bom.ll": codecs.BOM_UTF8 + SLIP.encode(),
        "latin.ll": SLIP.encode("latin-1"),
        "unended.ll": SLIP.rstrip(),
        "my tests/déjà vu.ll": SLIP,
    }
    settings = codecs.BOM_UTF8 + "name: é\r\nlint-ignore: [wrong-case]".encode()
    done = lint({**files, "litcheck.yaml": settings})
    assert done.found == [(name, *finding) for name in sorted(files) for finding in FOUND]
    assert len({line.partition(".ll:")[2] for line in done.stdout.splitlines()}) == len(FOUND)


def test_utf16_is_named(lint):
    done = lint({"a.ll": SLIP.encode("utf-16")}, "a.ll")
    assert done.found == [("a.ll", 1, "unreadable-test")]
    assert "UTF-16" in done.stdout


def test_rules_are_switched_off_by_flag_or_setting(lint):
    assert lint({"a.ll": SLIP}, "--ignore", "missing-colon", "a.ll").found == [("a.ll", *FOUND[1])]
    assert lint({"litcheck.yaml": "lint-ignore: [misspelt-directive]"}).found == [("a.ll", *FOUND[0])]
    assert lint({}, "--ignore=missing-colon,wrong-case", ".").returncode == 0


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["--ignore=wrongcase", "."], "the nearest known rule is 'wrong-case'"),
        ({"litcheck.yaml": "name: x\nlint-ignore: [colon]"}, ["."], "litcheck.yaml:2: error: unknown rule 'colon'"),
        ({"empty/note.txt": ""}, ["empty"], "empty: error: contains no tests"),
        ({"lit.cfg.py": "\nconfig.llvm_tools_dir"}, ["."], "lit.cfg.py:2: error: AttributeError"),
    ],
)
def test_bad_input_is_refused(lint, files, arguments, message):
    done = lint({"a.ll": SLIP, **files}, *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_missing_path_does_not_hide_the_others(lint):
    done = lint({"a.ll": SLIP}, "gone.ll", "a.ll", "a.ll")
    assert (done.returncode, len(done.found)) == (2, len(FOUND))
    assert "gone.ll: error: no such file" in done.stderr


def test_a_checkout_that_is_not_built(lint):
    files = {"lit.cfg.py": "config.llvm_tools_dir", "x/a.ll": SLIP, "x/Inputs/b.ll": SLIP}
    assert lint(files, "--no-config", ".").found == [("x/a.ll", *finding) for finding in FOUND]


def test_tests_whose_tool_is_missing_here_are_linted(lint):
    config = "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n"
    config += "config.substitutions.append(('%tool', None))\nconfig.unsupported = True"
    assert lint({"lit.cfg.py": config, "a.ll": SLIP}).found == [("a.ll", *finding) for finding in FOUND]


def test_only_tests_follows_the_suite(lint):
    files = {
        "s/litcheck.yaml": "suffixes: [.ll]\nexcludes: [old]",
        **dict.fromkeys(["s/a.ll", "s/old/b.ll", "s/Inputs/c.ll", "s/d.mir", "README.md", "lone.ll"], SLIP),
        "data.ll": "; CHECK: no RUN line\n",
    }
    done = lint(files, "--only-tests", *files)
    assert {name for name, _, rule in done.found if rule != "uncollected-test"} == {"s/a.ll", "lone.ll"}
    assert [name for name, _, rule in done.found if rule == "uncollected-test"] == ["s/d.mir"]
    assert lint({}, "--only-tests", "README.md").returncode == 0


def test_findings_become_annotations_and_users_text_stays_text(lint, tmp_path):
    env = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(tmp_path)}
    lines = lint({"a,\n::error::\x1b.ll": SLIP}, env=env).stdout.splitlines()
    assert lines[0].startswith("::stop-commands::")
    assert lines[1].startswith("a,\\n::error::\\x1b.ll:4: ")
    assert lines[4].startswith("::error file=a%2C\\n%3A%3Aerror%3A%3A\\x1b.ll,line=4,title=litcheck lint%3A missing-")
    assert len(lines) == 6


def test_a_suite_in_another_format_is_not_called_clean(lint):
    config = "import lit.formats\nconfig.test_format = lit.formats.ExecutableTest()\nconfig.suffixes = ['.ll']\n"
    done = lint({"lit.cfg.py": config, "a.ll": SLIP})
    assert (done.returncode, "ShTest" in done.stderr) == (2, True)
    assert lint({}, "--only-tests", "a.ll").returncode == 0
