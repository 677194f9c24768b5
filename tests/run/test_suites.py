"""Configurations: lit's, litcheck.yaml, and none."""

import pytest


def test_local_and_site_configurations(write, run, tmp_path):
    write(
        {
            "src/lit.cfg.py": """\
                import lit.formats
                config.name, config.suffixes, config.test_format = "s", [".test"], lit.formats.ShTest()
                config.substitutions.append(("%word", config.word))
            """,
            "src/a.test": "RUN: test %word = site",
            "src/off/lit.local.cfg": "config.unsupported = True",
            "src/off/b.test": "RUN: false",
            "build/lit.site.cfg.py": f"""\
                config.word, config.test_source_root = "site", "{tmp_path}/src"
                lit_config.load_config(config, "{tmp_path}/src/lit.cfg.py")
            """,
            "build/bin/llvm-lit": f"""\
                import sys
                config_map = {{"{tmp_path}/src/lit.cfg.py": "{tmp_path}/build/lit.site.cfg.py"}}
                builtin_parameters = {{"config_map": config_map}}
                if __name__ == "__main__":
                    sys.exit("the launcher was run")
            """,
        }
    )
    assert run("build").codes == {"a.test": "PASS", "off/b.test": "UNSUPPORTED"}
    assert run("--build-dir=build", "src/a.test").codes == {"a.test": "PASS"}
    without = run("src/a.test")
    assert without.returncode == 2
    assert "lit.cfg.py:3: error: AttributeError" in without.stderr


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("x = tool_folder", "lit.cfg.py:8: error: NameError: name 'tool_folder'"),
        ("x = (", "lit.cfg.py:8: error: SyntaxError"),
        ("lit_config.fatal('no tools')", "lit.cfg.py:8: error: no tools"),
        ("sys.exit('gave up')", "lit.cfg.py:8: error: SystemExit: gave up"),
        ("lit_config.load_config(config, __file__ + '.other')", "lit.cfg.py.other: error: FileNotFoundError"),
    ],
)
def test_an_error_in_a_configuration_has_its_place(suite, run, config, message):
    done = run(suite({"a.test": "RUN: true"}, config))
    assert done.returncode == 2
    assert message in done.stderr


def test_a_suite_written_for_lit_18(suite, run):
    config = "config.test_format = lit.formats.ShTest(True)\nlit_config.maxIndividualTestTime = 4"
    tests = {"a.test": "RUN: for x in a; do echo $x; done | FileCheck %s\nCHECK: a", "b.test": "RUN: sleep 100"}
    assert run(suite(tests, config)).codes == {"a.test": "PASS", "b.test": "TIMEOUT"}


def test_other_formats_are_left_to_lit(suite, run):
    config = """
        class Own(lit.formats.ShTest):
            def execute(self, test, lit_config):
                import lit.Test
                return lit.Test.FAIL, "own verdict"
        config.test_format = Own()
    """
    assert run(suite({"a.test": "RUN: true"}, config)).outputs == {"a.test": "own verdict"}


def test_preamble_and_extra_substitutions(suite, run):
    config = "config.test_format = lit.formats.ShTest(False, [('%x', 'y')], ['echo %x > %t'])"
    assert run(suite({"a.test": "RUN: grep y %t"}, config)).codes == {"a.test": "PASS"}


def test_every_setting_of_litcheck_yaml(write, run):
    settings = """\
        name: mine
        suffixes: [.t]
        features: [fast]
        substitutions: {"%a": one, "%a.b": two, "%{v}": x}
        environment: {SWITCH: on}
        excludes: [skip.t]
        timeout: 2
        probes:
          present: {run: "true"}
          absent: {run: "false", hint: Install it.}
    """
    write(
        {
            "litcheck.yaml": settings,
            "a.t": "REQUIRES: fast, present\nREDEFINE: %{v} = y\nRUN: sh -c 'test %a-%a.b-%{v}-$SWITCH = one-two-y-on'",
            "b.t": "REQUIRES: absent\nRUN: false",
            "c.t": "RUN: sleep 100",
            "skip.t": "RUN: false",
            "other.test": "RUN: false",
        }
    )
    done = run(".")
    assert done.codes == {"a.t": "PASS", "b.t": "UNSUPPORTED", "c.t": "TIMEOUT"}
    assert "PASS: mine :: a.t" in done.stdout
    assert "'absent'. Install it." in done.stdout


def test_litcheck_yaml_adds_to_a_lit_configuration(suite, run):
    folder = suite({"litcheck.yaml": "features: [more]", "a.test": "REQUIRES: here, more\nRUN: %python -V"})
    assert run(folder).codes == {"a.test": "PASS"}


@pytest.mark.parametrize(
    "text",
    [
        b"name: caf\xc3\xa9\r\nsuffixes: [.t]\r\n",
        b"\xef\xbb\xbfname: caf\xc3\xa9\nsuffixes: [.t]",
        "name: café\nsuffixes: [.t]".encode("utf-16"),
    ],
)
def test_litcheck_yaml_as_editors_save_it(write, run, text):
    write({"litcheck.yaml": text, "a.t": "RUN: true"})
    assert "PASS: café :: a.t" in run(".").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"name: a\nsufixes: [.t]", ":2: error: unknown key 'sufixes'; the nearest known key is 'suffixes'"),
        (b"name: a\nenvironment: {A=B: c}", ":2: error: 'A=B' cannot be set"),
        (b"name: a\nname: b", ":2: error: the key 'name' is given twice"),
        (b"name: a\n\ttimeout: 1", ":2: error: not valid YAML"),
        (b"\nsuffixes: .t", ":2: error: expected a list"),
        (b"timeout: soon", ":1: error: expected a whole number of seconds"),
        (b"targets:\n  A:", ":2: error: a target needs its flags"),
        (b"\nllvm: embeded", ":2: error: "),
        (b"- a", ":1: error: expected lines of the form"),
        (b"name: x\n\n# caf\xe9 au lait\n", ":3: error: not UTF-8 text"),
        (b"name: caf\xe9", ":1: error: not UTF-8 text"),
        (b"name: " + b"[" * 5000, ": error: nested too deeply"),
    ],
    ids=range(12),
)
def test_bad_litcheck_yaml(write, run, text, message):
    write({"litcheck.yaml": text, "a.test": "RUN: true"})
    done = run(".")
    assert done.returncode == 2
    assert f"litcheck.yaml{message}" in done.stderr


def test_a_lone_file_leaves_nothing_beside_it(write, run, tmp_path):
    write({"d/a.txt": "RUN: echo a > %t && FileCheck %s < %t\nCHECK: a"})
    assert run("d/a.txt").codes == {"a.txt": "PASS"}
    assert [path.name for path in (tmp_path / "d").iterdir()] == ["a.txt"]


def test_a_folder_above_suites(suite, write, run):
    suite({"a.test": "RUN: true"})
    write({"more/litcheck.yaml": "", "more/b.test": "RUN: true", "c.ll": "; RUN: true", "input.ll": ""})
    assert run(".").codes == {"a.test": "PASS", "b.test": "PASS", "c.ll": "PASS"}


def test_a_missing_path(suite, run):
    folder = suite({"a.test": "RUN: true"})
    assert run("absent.ll").returncode == 2
    done = run("-q", "absent.ll", folder)
    assert done.codes == {"a.test": "PASS"}
    assert "'absent.ll' contained no tests: no such file" in done.stderr


def test_a_test_saved_as_utf_16_is_told_so(suite, run):
    done = run(suite({"a.test": "RUN: true".encode("utf-16")}))
    assert done.codes == {"a.test": "UNRESOLVED"}
    assert "saved as UTF-16" in done.outputs["a.test"]


def test_a_substitution_that_is_not_text_matters_only_where_it_is_applied(suite, run):
    unset = "config.substitutions.append(('%tool', None))\n"
    tests = dict.fromkeys(["a.test", "off/b.test", "on/c.test"], "RUN: true")
    done = run(suite({**tests, "off/lit.local.cfg": unset + "config.unsupported = True", "on/lit.local.cfg": unset}))
    assert done.codes == {"a.test": "PASS", "off/b.test": "UNSUPPORTED", "on/c.test": "UNRESOLVED"}
    assert "substitution for '%tool' is None" in done.outputs["on/c.test"]


def test_features_may_be_a_list(suite, run):
    files = {
        "litcheck.yaml": "features: [b]\nprobes: {c: {run: 'true'}}",
        "sub/lit.local.cfg": "config.available_features.append('d')",
        "sub/a.test": "REQUIRES: a, b, c, d\nRUN: true",
    }
    assert run(suite(files, "config.available_features = ['a']")).codes == {"sub/a.test": "PASS"}


def test_a_format_that_fails_to_find_its_tests(suite, run):
    config = """
        class Own(lit.formats.ShTest):
            def getTestsInDirectory(self, *arguments):
                raise KeyError("no list")
        config.test_format = Own()
    """
    done = run(suite({}, config))
    assert done.returncode == 2
    assert "suite: error: KeyError: 'no list'" in done.stderr
