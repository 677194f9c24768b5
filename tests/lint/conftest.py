import re

import pytest


@pytest.fixture
def lint(litcheck, tmp_path):
    """Writes the files and lints the folder. `.found` has each finding as (file, line, rule)."""

    def run(files, *arguments, **options):
        for name, text in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = litcheck("lint", *(arguments or ["."]), **options)
        findings = re.findall(r"(?m)^(.+?):(\d+): .* \[([\w-]+)\]$", done.stdout)
        done.found = [(name, int(line), rule) for name, line, rule in findings]
        return done

    return run
