"""An update of a folder writes the checks of the tests that have none."""

TESTS = {
    "new.test": "# RUN: echo one | FileCheck %s --check-prefix=A\n",
    "by-hand.test": "# RUN: echo one | FileCheck %s --check-prefix=A\n# A: two\n",
    "forbids.test": "# RUN: echo one | FileCheck %s --implicit-check-not=two\n",
    "no-checker.test": "# RUN: true\n",
}


def test_only_a_test_that_fails_for_want_of_checks_gets_them(tmp_path, litcheck):
    (tmp_path / "litcheck.yaml").write_text("name: toy\n")
    for name, text in TESTS.items():
        (tmp_path / name).write_text(text)

    def changed(*flags):
        done = litcheck("update", *flags, ".")
        assert done.returncode == 0, done.stderr
        return done.stdout, [name for name, text in TESTS.items() if (tmp_path / name).read_text() != text]

    said, names = changed()
    assert names == [] and "new.test: skipped: it has no checks yet" in said and "--kind=text" in said
    assert changed("--kind=text", "--update-only")[1] == []
    assert changed("--kind=text")[1] == ["new.test"]
    assert litcheck("run", "new.test").returncode == 0


def test_an_error_names_the_test_and_not_its_copy(litcheck):
    done = litcheck("init", "--command", 'echo "open')
    assert done.returncode == 2
    assert "first.test" in done.stderr and "stand-in" not in done.stderr
