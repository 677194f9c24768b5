"""A project outside LLVM: its build, its CMake target, and a litcheck.yaml that describes it."""

import os
import shutil
import subprocess

import pytest

MAIN = """\
    import os, lit.formats
    config.name, config.suffixes, config.test_format = "toy", [".test"], lit.formats.ShTest()
    config.test_source_root = os.path.dirname(__file__)
    config.substitutions.append(("%word", config.word))
"""


@pytest.fixture
def project(write, tmp_path):
    def add_site(folder, word, source="test"):
        load = f"lit_config.load_config(config, '{tmp_path}/{source}/lit.cfg.py')"
        write({f"{folder}/lit.site.cfg.py": f"config.word = '{word}'\n{load}\n"})

    write({"test/lit.cfg.py": MAIN, "test/sub/a.test": "RUN: echo %word | tee %t | FileCheck %s\nCHECK: built\n"})
    add_site("build/deep/tests", "built")
    return add_site


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_site_configuration_is_the_one_that_loads_the_suite(project, write, run, tmp_path):
    write({"other/lit.cfg.py": MAIN, "other/b.test": "RUN: test %word = other", "build/bad/lit.site.cfg.py": "x = ("})
    project("build/test", "other", source="other")
    assert run("--build-dir=build", "test/sub/a.test", "other").codes == {"sub/a.test": "PASS", "b.test": "PASS"}
    assert files_in(tmp_path / "test") == ["lit.cfg.py", "sub/a.test"]
    assert (tmp_path / "build/deep/tests/sub/Output/a.test.tmp").exists()


@pytest.mark.parametrize("command", ["run --only-tests", "lint --only-tests", "audit", "update --kind=text"])
def test_every_command_takes_a_build(project, write, litcheck, command):
    write({"test/b.test": "# RUN: echo %word | FileCheck %s\n" + "# CHECK: built\n" * ("update" not in command)})
    without = litcheck(*command.split(), "test/b.test")
    assert without.returncode and "--build-dir" in without.stderr
    assert litcheck(*command.split(), "test/b.test", env={"LITCHECK_BUILD_DIR": "build"}).returncode == 0


def test_the_flag_wins_over_the_variable_and_that_over_the_file(project, write, run, tmp_path):
    project("debug", "other")
    write({"test/litcheck.yaml": "build-dir: ../build"})
    assert run("a.test", cwd=tmp_path / "test/sub").returncode == 0
    assert run("test", env={"LITCHECK_BUILD_DIR": "debug"}).returncode == 1
    assert run("--build-dir=build", "test", env={"LITCHECK_BUILD_DIR": "debug"}).returncode == 0


def test_a_site_configuration_that_stands_alone(write, run, tmp_path):
    site = f"config.word = 'built'\n{MAIN}".replace("    ", "").replace("__file__", f"'{tmp_path}/test/'")
    write({"build/lit.site.cfg.py": site, "test/sub/a.test": "RUN: test %word = built"})
    assert run("--build-dir=build", "test/sub/a.test").codes == {"sub/a.test": "PASS"}


@pytest.mark.parametrize(
    ("files", "build", "message"),
    [
        ({}, "absent", "absent does not exist"),
        ({}, "test", "has no lit.site.cfg.py"),
        ({"b/lit.site.cfg.py": ""}, "b", "lit.cfg.py: error: no site configuration in b loads this file"),
        ({"b/lit.site.cfg.py": "\nx = y"}, "b", "lit.site.cfg.py:2: error: NameError"),
        ({"test/litcheck.yaml": "name: a\nbuild-dir: ../b"}, "", "litcheck.yaml:2: error: the build folder"),
    ],
)
def test_a_build_that_cannot_configure_the_suite(project, write, run, files, build, message):
    write(files)
    done = run(f"--build-dir={build}", "test")
    assert done.returncode == 2 and message in done.stderr


def test_two_site_configurations_are_not_chosen_between(project, run):
    project("build/other", "other")
    done = run("--build-dir=build", "test")
    assert done.returncode == 2 and "build/deep/tests\n" in done.stderr and "build/other\n" in done.stderr
    assert run("--build-dir=build/deep", "test").returncode == 0


def test_a_build_without_llvm_leaves_a_suite_its_own(project, write, run):
    write({"ir/litcheck.yaml": "llvm: embedded", "ir/a.ll": "; RUN: opt --version | grep 22.1.0"})
    assert run("--build-dir=build", "ir").codes == {"a.ll": "PASS"}


def test_settings_of_a_real_project(write, run, tmp_path):
    settings = """\
        search-path: [../bin]
        root-substitution: "%root"
        substitutions: {"%data": "%root/Inputs/data"}
        environment: {DATA: "%root/Inputs/data"}
        output: ../out
    """
    test = "RUN: tool %root/Inputs/data %data ../Inputs/data > %t\nRUN: count 4 < %t\n"
    files = {"litcheck.yaml": settings, "Inputs/data": "a\n", "sub/a.test": test}
    write({f"my project/test/{name}": text for name, text in files.items()})
    write({"my project/bin/tool": '#!/bin/sh\ncat "$DATA" "$@"\n', "first/tool": "#!/bin/sh\n"})
    assert run("my project/test").codes == {"sub/a.test": "PASS"}
    assert files_in(tmp_path / "my project/test") == sorted(files)
    assert files_in(tmp_path / "my project/out") == [".lit_test_times.txt", "sub/Output/a.test.tmp"]
    assert run("--path=first", "my project/test").codes == {"sub/a.test": "FAIL"}
    shutil.rmtree(tmp_path / "my project/bin")
    assert "litcheck.yaml:1: error: " in run("my project/test").stderr


def test_output_goes_to_the_cache_and_a_new_checkout_starts_clean(write, run, tmp_path):
    files = {
        "suite/litcheck.yaml": "---\n# Nothing yet.\n",
        "suite/a.test": "RUN: mkdir %t",
        "suite/b.test": "RUN: false",
    }
    write(files)
    assert run("suite").codes == {"a.test": "PASS", "b.test": "FAIL"}
    assert run("--filter-failed", "suite").codes == {"b.test": "FAIL"}
    assert sorted(os.listdir(tmp_path / "suite")) == ["a.test", "b.test", "litcheck.yaml"]
    shutil.rmtree(tmp_path / "suite")
    write(files)
    assert run("suite/a.test").returncode == 0
    assert run("suite/a.test", env={"XDG_CACHE_HOME": "/dev/null"}).returncode == 0


def test_cmakes_check_target(write, litcheck, llvm_bin, tmp_path):
    package = llvm_bin.parent / "lib/cmake/llvm"
    if not (shutil.which("cmake") and shutil.which("make") and package.is_dir()):
        pytest.skip("needs cmake, make and llvm-22-dev")
    write(
        {
            "CMakeLists.txt": """\
                cmake_minimum_required(VERSION 3.20)
                project(toy NONE)
                find_package(Python3 REQUIRED)
                list(APPEND CMAKE_MODULE_PATH ${LLVM_DIR})
                set(LLVM_LIT_ARGS -sv)
                include(AddLLVM)
                configure_lit_site_cfg(${CMAKE_SOURCE_DIR}/test/lit.site.cfg.py.in ${CMAKE_BINARY_DIR}/t/lit.site.cfg.py
                  MAIN_CONFIG ${CMAKE_SOURCE_DIR}/test/lit.cfg.py)
                add_lit_testsuite(check-toy "Testing" ${CMAKE_BINARY_DIR}/t)
            """,
            "test/lit.site.cfg.py.in": """\
                @LIT_SITE_CFG_IN_HEADER@
                config.llvm_tools_dir, config.test_exec_root = "@TOOLS@", "@CMAKE_BINARY_DIR@/t"
                import lit.llvm
                lit.llvm.initialize(lit_config, config)
                lit_config.load_config(config, "@CMAKE_SOURCE_DIR@/test/lit.cfg.py")
            """,
            "test/lit.cfg.py": """\
                import os, lit.formats
                from lit.llvm import llvm_config
                config.name, config.suffixes, config.test_format = "toy", [".ll"], lit.formats.ShTest()
                config.test_source_root = os.path.dirname(__file__)
                llvm_config.use_default_substitutions()
                llvm_config.add_tool_substitutions(["opt"], [config.llvm_tools_dir])
            """,
            "test/a.ll": """\
                ; RUN: opt -S -passes=instcombine %s | FileCheck %s
                define i32 @scale(i32 %x) {
                  %r = mul i32 %x, 8
                  ret i32 %r
                }
            """,
        }
    )

    def cmake(*arguments):
        done = subprocess.run(["cmake", *arguments], cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    litcheck("shims", "bin")
    flags = [f"-DLLVM_DIR={package}", f"-DTOOLS={llvm_bin}", f"-DLLVM_EXTERNAL_LIT={tmp_path}/bin/litcheck-lit"]
    status, output = cmake("-B", "build", *flags)
    assert status == 0, output
    assert litcheck("update", "--build-dir=build", "test/a.ll").returncode == 0
    status, output = cmake("--build", "build", "--target", "check-toy")
    assert status == 0 and "Passed: 1" in output, output
    test = tmp_path / "test/a.ll"
    test.write_text(test.read_text().replace("%x, 8", "%x, 16"))
    status, output = cmake("--build", "build", "--target", "check-toy")
    assert status and "- %r = shl i32 %x, 3" in output and "+ %r = shl i32 %x, 4" in output, output
    accept = output.partition("accept:")[2].splitlines()[0].split()[1:]
    assert litcheck(*accept).returncode == 0, output
    assert cmake("--build", "build", "--target", "check-toy")[0] == 0
