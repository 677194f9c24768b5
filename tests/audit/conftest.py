import json
import textwrap

import pytest


@pytest.fixture
def audit(litcheck, tmp_path):
    """Writes the files and audits them on the embedded LLVM. `.found` has each finding as (kind, line, function)."""

    def run(files, *arguments, **options):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        done = litcheck("audit", "--llvm=embedded", *arguments, **options)
        if "--json" in arguments and done.stdout:
            done.data = json.loads(done.stdout)
            done.tests = {test["path"]: test for test in done.data["tests"]}
            done.found = {
                path: [(finding["kind"], finding["line"], finding["function"]) for finding in test["findings"]]
                for path, test in done.tests.items()
            }
        return done

    return run
