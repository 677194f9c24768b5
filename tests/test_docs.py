"""Runs the examples of the manual. docs/contributing.md has the conventions."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:^<!-- file: (?P<name>.+) -->\n)?^```(?P<language>\w*)\n(?P<text>[\s\S]*?)^```$", re.MULTILINE)
NEW_FOLDER = "<!-- new folder -->"
WITH_EXAMPLES = [page for page in PAGES if re.search(r"^```(console|python)$", page.read_text(), re.MULTILINE)]


def matches(expected, actual):
    """`...` stands for any text, and alone in its line also for no line at all."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else r"[\s\S]*?".join(map(re.escape, line.split("..."))) + r"\n"
        for line in expected.splitlines()
    )
    return re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in actual.splitlines()))


def stated_status(command):
    """0, unless the command ends in a comment such as `# exits 1`."""
    comment = re.search(r"# exits (\d+)$", command)
    return int(comment[1]) if comment else 0


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path_factory):
    for part in page.read_text().split(NEW_FOLDER):
        run_examples(part, tmp_path_factory.mktemp("page"))


def run_examples(text, tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"}
    env["PRE_COMMIT_HOME"] = str(tmp_path.with_name("pre-commit"))
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"

    def run(*command):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, cwd=tmp_path, env=env, text=True, **pipes)

    program = ""
    for block in BLOCK.finditer(text):
        if block["name"]:
            (tmp_path / block["name"]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / block["name"]).write_text(block["text"])
        elif block["language"] == "python":
            program += block["text"]
        elif block["language"] == "console":
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block["text"], re.MULTILINE):
                done = run("bash", "-c", command)
                assert matches(expected, done.stdout), f"$ {command}\n{done.stdout}"
                assert done.returncode == stated_status(command), f"$ {command}\n{done.stdout}"
    done = run(sys.executable, "-c", program)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*\.md)?(?:#([\w-]+))?\)", BLOCK.sub("", page.read_text())):
        headings = re.findall(r"^#+ (.*)", (page.parent / path if path else page).read_text(), re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readmes_files_are_in_the_checkout():
    demo = PAGES[0].read_text().partition(NEW_FOLDER)[0]
    shown = {block["name"]: block["text"] for block in BLOCK.finditer(demo) if block["name"]}
    assert shown and shown == {name: (ROOT / name).read_text() for name in shown}


def test_the_readme_takes_a_new_compiler_to_a_hook_in_eight_commands():
    commands = re.findall(r"^\$ (.*)", PAGES[0].read_text().partition(NEW_FOLDER)[2], re.MULTILINE)
    assert len(commands) <= 8 and not any(re.search("[;&|]", command) for command in commands)
    assert commands[-1] == "pre-commit run"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
