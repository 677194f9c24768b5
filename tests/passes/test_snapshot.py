"""`litcheck snapshot`: the copy works whatever becomes of the build."""

import shutil
import subprocess

import pytest


def output_of(*command, **keywords):
    return subprocess.run(command, capture_output=True, text=True, check=True, **keywords).stdout


@pytest.fixture
def build(tmp_path):
    """Makes a build whose `llc` prints a word that is in its library."""
    if not shutil.which("gcc"):
        pytest.skip("needs gcc")
    folder = tmp_path / "the build"
    (folder / "bin").mkdir(parents=True)
    (folder / "lib").mkdir()

    def make(word, *link_flags):
        library = f'const char *word(void) {{ return "{word}"; }}'
        output_of("gcc", "-xc", "-", "-shared", "-fPIC", "-o", folder / "lib/libword.so", input=library)
        program = "int puts(const char *); const char *word(void); int main(void) { return puts(word()) < 0; }"
        output_of("gcc", "-xc", "-", "-o", folder / "bin/llc", f"-L{folder}/lib", "-lword", *link_flags, input=program)
        return folder

    return make


@pytest.mark.parametrize("search_path", ["$ORIGIN/../lib", "{}/the build/lib"])
def test_the_copy_outlasts_a_rebuild_and_a_move(litcheck, build, tmp_path, search_path):
    flag = f"-Wl,--enable-new-dtags,-rpath,{search_path.format(tmp_path)}"
    folder = build("before", flag)
    (folder / "bin/other").symlink_to(folder / "bin/llc")
    done = litcheck("snapshot", f"--build-dir={folder}", "old")
    assert "kept 2 tools and 1 of their libraries" in done.stdout
    build("after", flag)
    (tmp_path / "old").rename(tmp_path / "moved")
    assert output_of(tmp_path / "moved/bin/llc") == output_of(tmp_path / "moved/bin/other") == "before\n"

    assert litcheck("snapshot", f"--build-dir={folder}", "moved").returncode == 0
    shutil.rmtree(folder)
    assert output_of(tmp_path / "moved/bin/llc") == "after\n"


def test_a_tool_that_would_follow_the_rebuild_is_refused(litcheck, build, tmp_path):
    folder = build("before", f"-Wl,--disable-new-dtags,-rpath,{tmp_path}/the build/lib")
    done = litcheck("snapshot", f"--llvm={folder}", "old")
    assert done.returncode == 2 and "would follow the rebuild" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["the build"]


def test_clang_keeps_its_libraries_and_headers(litcheck, llvm_bin, tmp_path):
    assert litcheck("snapshot", f"--llvm={llvm_bin}", "--tool=clang", "old").returncode == 0
    clang = tmp_path / "old/bin/clang"
    assert str(llvm_bin.parent) not in output_of("ldd", clang)
    assert f"{tmp_path}/old/lib/clang" in output_of(clang, "-xc", "-E", "-", input="#include <stddef.h>")
    shutil.rmtree(tmp_path / "old")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new"], "name the build"),
        (["--llvm=tools", "notes"], "is no snapshot"),
        (["--llvm=tools", "."], "holds the tools"),
        (["--llvm=tools", "--tool=llc", "new"], "has no tool llc"),
    ],
)
def test_bad_input_loses_nothing(litcheck, tmp_path, arguments, message):
    for name in ("tools/opt", "notes/mine"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("kept")
    (tmp_path / "tools/opt").chmod(0o755)
    done = litcheck("snapshot", *arguments)
    assert done.returncode == 2 and message in done.stderr
    assert (tmp_path / "notes/mine").read_text() == "kept"
