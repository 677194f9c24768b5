"""`run --watch`, driven as an editor and a build would."""

import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest

TOOL = "#!/bin/sh\necho {}\n"


class Watch:
    def __init__(self, folder, arguments):
        command = [sys.executable, "-m", "litcheck", "run", "--watch", "-j1", "--order=lexical", *arguments]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self._lines = queue.Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout)], daemon=True).start()

    def round(self):
        """The results of the next round, in order. All that it printed is in `text`."""
        self.text = ""
        while "watching: " not in self.text:
            self.text += self._lines.get(timeout=60)
        return [" ".join(found) for found in re.findall(r"(?m)^([A-Z]+): suite :: (\S+)\.test \(", self.text)]


@pytest.fixture
def watch(tmp_path):
    started = []
    yield lambda *arguments: started.append(Watch(tmp_path, arguments)) or started[-1]
    for running in started:
        running.process.kill()
        running.process.wait()


def test_only_what_a_change_bears_on_runs_again(suite, write, watch, tmp_path):
    uses_tool = "RUN: tool | tee %t written | FileCheck %s\nCHECK: {}\n"
    tests = {
        "a.test": uses_tool.format("one"),
        "b.test": uses_tool.format("two"),
        "Inputs/x": "x",
        "sub/d.test": "RUN: true",
    }
    suite({**tests, "c.test": "RUN: grep x < %S/Inputs/x"})
    write({"bin/tool": TOOL.format("one")})
    watching = watch("--path=bin", "suite")
    assert watching.round() == ["PASS a", "FAIL b", "PASS c", "PASS sub/d"]

    write({"suite/Inputs/x": "y"})
    assert watching.round() == ["FAIL c"]
    assert "2 of 4 tests failing (suite :: b.test, suite :: c.test)" in watching.text

    write({"rebuilt": TOOL.format("one two")})
    os.replace(tmp_path / "rebuilt", tmp_path / "bin/tool")
    assert watching.round() == ["PASS b", "PASS a"]

    write({"suite/c.test": "RUN: true"})
    assert watching.round() == ["PASS c"]

    write({"suite/sub/lit.local.cfg": "config.unsupported = True"})
    assert watching.round() == ["UNSUPPORTED sub/d"]

    write({"suite/new/e.test": "RUN: true"})
    assert watching.round() == ["PASS new/e"]
    assert "0 of 5 tests failing" in watching.text

    watching.process.send_signal(signal.SIGINT if signal.getsignal(signal.SIGINT) != signal.SIG_IGN else signal.SIGTERM)
    assert watching.process.wait(60) == 130


def test_a_broken_configuration_is_waited_out(write, watch):
    write({"suite/litcheck.yaml": "nme: suite", "suite/a.test": "RUN: test %word = b", "src/deep/tool.py": ""})
    watching = watch("--watch-also=src", "suite")
    assert watching.round() == [] and "litcheck.yaml:1: error" in watching.text
    write({"suite/litcheck.yaml": "substitutions: {'%word': a}"})
    assert watching.round() == ["FAIL a"]
    write({"suite/litcheck.yaml": "substitutions: {'%word': b}"})
    assert watching.round() == ["PASS a"]
    write({"src/deep/tool.py": "changed"})
    assert watching.round() == ["PASS a"]


def test_a_change_during_a_round_is_not_missed(write, watch):
    write({"suite/litcheck.yaml": "", "suite/a.test": "RUN: true", "suite/b.test": "RUN: cp Inputs/new a.test"})
    write({"suite/Inputs/new": "RUN: false"})
    watching = watch("suite")
    assert watching.round() == ["PASS a", "PASS b"]
    assert watching.round() == ["FAIL a"]


def test_loops_of_links_and_names_that_are_not_utf_8_do_no_harm(write, watch, tmp_path):
    write({"suite/litcheck.yaml": "", "suite/a.test": "RUN: true", "bin/tool": ""})
    (tmp_path / "bin/loop").symlink_to(".")
    watching = watch("--path=bin", "--watch-also=bin", "suite")
    assert watching.round() == ["PASS a"]
    (tmp_path / os.fsdecode(b"bin/na\xefve")).touch()
    assert watching.round() == ["PASS a"]


def test_a_tool_is_seen_again_after_its_build_was_deleted(write, watch, tmp_path):
    write({"suite/litcheck.yaml": "", "suite/a.test": "RUN: %S/../out/debug/tool", "tools/opt": TOOL.format("")})
    (tmp_path / "tools/opt").chmod(0o755)
    watching = watch("--llvm=tools", "suite")
    assert watching.round() == ["FAIL a"]
    os.rename(tmp_path / "tools", tmp_path / "away")
    write({"suite/a.test": "RUN:  %S/../out/debug/tool"})
    assert watching.round() == [] and "no test was run" in watching.text
    os.rename(tmp_path / "away", tmp_path / "tools")
    assert watching.round() == ["FAIL a"]
    (tmp_path / "out/debug").mkdir(parents=True)
    os.rename(shutil.copy(tmp_path / "tools/opt", tmp_path / "linked"), tmp_path / "out/debug/tool")
    assert watching.round() == ["PASS a"]


def test_there_is_nothing_to_watch(litcheck):
    done = litcheck("run", "--watch", "absent")
    assert done.returncode == 2 and "no such file or folder" in done.stderr
