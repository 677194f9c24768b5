import json

RUN = "; RUN: echo 'ret i32 %%x' | FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK,Ab,AB\n"
REPAIRS = {
    "; CHECK ret i32 %x": "; CHECK: ret i32 %x",
    "; CHECK : ret": "; CHECK: ret",
    "  ; CHECK-NOT; add": "  ; CHECK-NOT: add",
    "; CHECK-NOT- add": "; CHECK-NOT: add",
    "; CHECK-LABEL%x": "; CHECK-LABEL:%x",
    "; CHECK{LITERAL} ret i32 %x": "; CHECK{LITERAL}: ret i32 %x",
    "; check-not: café": "; CHECK-NOT: café",
    "; CHECK-LABLE: ret": "; CHECK-LABEL: ret",
    "; CHECK_DAG{LITERAL}: ret": "; CHECK-DAG{LITERAL}: ret",
    "; CHECK DAG: ret": "; CHECK-DAG: ret",
    "; CHECK\u2013DAG: ret": "; CHECK-DAG: ret",
    "; RUN true %s": "; RUN: true %s",
}
WITHOUT_ONE_ANSWER = [
    "; CHECK-NET: a",
    "; CHECK-DAG-LABEL: a",
    "; ab-NOT: a",
    "; CHEKC: ret",
    "; XFAIL *",
    "; CHECK-NOT",
    "; CHECK-HOT: a",
    "; CHECK-SEXT: a",
    "; To start afresh\n; run: rm -r %S/Inputs",
]


def test_each_repair_changes_only_its_directive(lint, tmp_path):
    def saved(line):
        return f"{RUN}{line}\n".replace("\n", "\r\n").encode() + b"; CHECK-NOT: caf\xe9"

    done = lint({f"{at}.ll": saved(line) for at, line in enumerate(REPAIRS)}, "--fix", ".")
    assert [(tmp_path / f"{at}.ll").read_bytes() for at in range(len(REPAIRS))] == list(map(saved, REPAIRS.values()))
    assert (done.returncode, done.stdout.count(":2: fixed: "), done.found) == (0, len(REPAIRS), [])


def test_a_typo_without_one_answer_is_only_reported(lint, tmp_path):
    files = {f"{at}.ll": f"{RUN}{line}\n" for at, line in enumerate(WITHOUT_ONE_ANSWER)}
    done = lint(files, "--fix", ".")
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert (done.returncode, len(done.found)) == (1, len(files))


def test_what_may_be_the_input_or_a_disabled_line_is_not_repaired(lint, tmp_path):
    files = {
        "a.ll": "RUN: split-file %s %t\nRUN: FileCheck %s < %t/in\nCHECK: a\n#--- in\nCHECK-LABLE: a_b\n",
        "b.ll": "RUN: FileCheck %s < %s\nCHECK: a\ncheck: a_b\n",
        "c.ll": RUN + "; XUN: true | FileCheck %s --check-prefix=CHECK-NEAT\n; CHECK-NEAT: a\n",
    }
    done = lint(files, "--fix", ".")
    assert {name: (tmp_path / name).read_text() for name in files} == files
    assert (done.returncode, len(done.found)) == (1, len(files))


def test_json_has_what_was_fixed_and_what_is_left(lint):
    files = {"a.ll": RUN + "; CHECK: ret\n; CHECK-SMAE: i64\n; CHECK-NET: a\n", "clean.ll": RUN + "; CHECK: ret\n"}
    before = lint(files, "--json", ".")
    (test,) = json.loads(before.stdout)["tests"]
    assert (before.returncode, test["path"]) == (1, "a.ll")
    assert [(each["kind"], each["line"], each["fix"]) for each in test["findings"]] == [
        ("misspelt-directive", 3, {"old": "CHECK-SMAE:", "new": "CHECK-SAME:"}),
        ("misspelt-directive", 4, None),
    ]
    (test,) = json.loads(lint({}, "--json", "--fix", ".").stdout)["tests"]
    assert [[each["line"] for each in test[key]] for key in ("findings", "fixed", "after_fix")] == [[4], [3], [3]]


def test_a_fixed_check_that_fails_is_named(lint, tmp_path):
    files = {
        "a.ll": RUN + "; CHECK: ret\n; CHECK-SMAE: i64\n",
        "b.ll": "; REQUIRES: absent\n" + RUN + "; CHECK-LABLE: x\n",
    }
    done = lint(files, "--fix", ".")
    assert "a.ll:3: error: the fixed line fails: " in done.stdout
    assert "b.ll:3: note: the fixed test was not run: " in done.stdout
    assert (done.returncode, "CHECK-SAME: i64" in (tmp_path / "a.ll").read_text()) == (1, True)
