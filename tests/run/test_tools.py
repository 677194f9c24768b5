"""Which LLVM, and whose FileCheck."""

import pytest

FAKE = "#!/bin/sh\necho {}\n"
FOLD = """\
; RUN: opt -S -passes=instsimplify {flags} < %s | FileCheck %s
; CHECK: ret i32 3
define i32 @f() {{
  %x = add i32 1, 2
  ret i32 %x
}}
"""
GOOD = FOLD.format(flags="")
LLVM_SUITE = """
    import lit.llvm, os
    config.llvm_tools_dir = os.path.join(os.path.dirname(__file__), "bin")
    config.llvm_obj_root = config.llvm_tools_dir
    lit.llvm.initialize(lit_config, config)
    lit.llvm.llvm_config.use_default_substitutions()
    lit.llvm.llvm_config.add_tool_substitutions(["opt"], [config.llvm_tools_dir])
"""


def first_line(done):
    return done.stdout.splitlines()[0]


def test_the_embedded_llvm_never_stands_in_for_a_suites_own(suite, run, tmp_path):
    done = run(suite({"a.ll": GOOD}), env={"PATH": str(tmp_path)})
    assert done.codes == {"a.ll": "FAIL"}
    assert "'opt': command not found" in done.outputs["a.ll"]


def test_a_lone_file_gets_the_embedded_llvm_only_if_there_is_no_other(write, run, tmp_path):
    write({"a.ll": GOOD, "bin/opt": FAKE.format("mine"), "bin/llc": FAKE.format("mine")})
    bare = run("a.ll", env={"PATH": str(tmp_path)})
    assert (bare.codes, "LLVM: embedded 22" in first_line(bare)) == ({"a.ll": "PASS"}, True)
    own = run("a.ll", env={"PATH": str(tmp_path / "bin")})
    assert (own.codes, f"LLVM: {tmp_path}/bin" in first_line(own)) == ({"a.ll": "FAIL"}, True)


@pytest.mark.parametrize(("flags", "word"), [([], "yaml"), (["--llvm=flag"], "flag"), (["--build-dir=flag"], "flag")])
def test_a_flag_wins_over_litcheck_yaml(write, run, flags, word):
    tools = {"s/tools/opt": FAKE.format("yaml"), "flag/bin/opt": FAKE.format("flag")}
    write(
        {**tools, "s/litcheck.yaml": "llvm: tools", "s/a.test": f"RUN: opt | grep {word}\nRUN: sh -c opt | grep {word}"}
    )
    assert run(*flags, "s").codes == {"a.test": "PASS"}


def test_a_named_llvm_is_not_filled_up_from_the_path(write, run):
    write({"flag/opt": FAKE.format(""), "other/llc": FAKE.format(""), "a.test": "RUN: llc"})
    assert run("--llvm=flag", "--path=other", "a.test").codes == {"a.test": "FAIL"}


@pytest.mark.parametrize("flag", ["--llvm=absent", "--build-dir=absent"])
def test_a_folder_without_tools_is_an_error(write, run, flag):
    write({"a.ll": GOOD})
    done = run(flag, "a.ll")
    assert done.returncode == 2
    assert "absent" in done.stderr


def test_the_embedded_llvm_replaces_a_full_path_when_asked_to(suite, run):
    negated = "; RUN: true | not opt -passes=absent 2>&1 | grep 'unknown pass'\n"
    tools = {"bin/opt": FAKE.format("mine")}
    folder = suite({"a.ll": negated + GOOD, **tools}, LLVM_SUITE)
    assert run(folder).codes == {"a.ll": "FAIL"}
    assert run("--llvm=embedded", folder).codes == {"a.ll": "PASS"}


@pytest.mark.parametrize(
    ("config", "flags", "code", "named"),
    [
        ("", [], "FAIL", "the suite's"),
        ("", ["--filecheck=builtin"], "PASS", "builtin"),
        ("", ["--llvm=embedded"], "PASS", "builtin"),
        ("", ["--llvm=embedded", "--filecheck=suite"], "FAIL", "the suite's"),
        (LLVM_SUITE, [], "FAIL", "the suite's"),
        (LLVM_SUITE, ["--filecheck=builtin"], "PASS", "builtin"),
    ],
    ids=["bare", "bare-overruled", "embedded", "embedded-overruled", "path", "path-overruled"],
)
def test_whose_filecheck(suite, run, config, flags, code, named):
    folder = suite({"a.test": "RUN: echo a | FileCheck %s\nCHECK: a", "bin/FileCheck": "#!/bin/sh\nexit 1"}, config)
    done = run(*flags, f"--path={folder}/bin", folder)
    assert done.codes == {"a.test": code}
    assert f"FileCheck: {named}" in first_line(done)


def test_bad_input_to_llvm_costs_its_own_test(write, run):
    write(
        {
            "litcheck.yaml": "llvm: embedded",
            "good.ll": GOOD,
            "malformed.ll": GOOD + "define",
            "unknown-pass.ll": FOLD.format(flags="").replace("instsimplify", "absent"),
            "unknown-cpu.ll": FOLD.format(flags="-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1"),
            "marked.ll": b"\xef\xbb\xbf" + GOOD.encode(),
            "beyond.mir": "# RUN: not llc -run-pass=none %s",
        }
    )
    done = run(".")
    assert [name for name, code in sorted(done.codes.items()) if code == "PASS"] == ["good.ll", "unknown-cpu.ll"]
    assert "<stdin>:7:7: error" in done.outputs["malformed.ll"]
    assert "unknown pass name 'absent'" in done.outputs["unknown-pass.ll"]
    assert "the embedded llc cannot honour '-run-pass=none'" in done.outputs["beyond.mir"]
    assert "'gfx1' is not a recognized processor" in done.stdout
    assert "byte-order mark" in done.stdout


def test_a_refusal_of_the_embedded_llvm_is_never_a_result(suite, run):
    refused = "opt -S -run-twice -passes=verify /dev/null"
    tests = {
        "not.test": f"RUN: not {refused}",
        "crash.test": f"RUN: not --crash {refused} || true",
        "xfail.test": f"XFAIL: *\nRUN: {refused}",
        "sh.test": f"RUN: sh -c '{refused} 2>/dev/null; true'",
    }
    done = run("--llvm=embedded", suite(tests))
    assert done.codes == dict.fromkeys(tests, "UNRESOLVED")
    assert all("cannot honour '-run-twice'" in output for output in done.outputs.values())


@pytest.mark.parametrize("name", ["not", "count", "split-file"])
def test_a_projects_own_utility_is_run(suite, run, name):
    script = f"RUN: env A=1 sh -c '{name} x' | grep mine\nRUN: %S/bin/{name} true | grep mine"
    script += f"\nRUN: {name} x | grep mine" * (name != "not")  # lit's shell has a `not` of its own.
    folder = suite({"a.test": script, f"bin/{name}": FAKE.format("mine")})
    assert run(f"--path={folder}/bin", folder).codes == {"a.test": "PASS"}


def test_an_installed_filecheck_answers_for_itself(suite, run, llvm_bin):
    script = "RUN: FileCheck --version | grep 'LLVM version 22'\nRUN: echo a | FileCheck %s\nCHECK: a"
    done = run(f"--path={llvm_bin}", suite({"a.test": script}))
    assert (done.codes, "FileCheck: builtin" in first_line(done)) == ({"a.test": "PASS"}, True)


def test_the_banner_names_no_tool_that_goes_unused(suite, run):
    folder = suite({"a.test": "RUN: true", "bin/opt": FAKE.format(""), "bin/llc": FAKE.format("")})
    assert "LLVM" not in first_line(run(f"--path={folder}/bin", folder))
