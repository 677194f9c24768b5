import json
import textwrap

import pytest

LIT_CONFIG = """\
import sys
import lit.formats
config.name = "suite"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test", ".ll"]
config.available_features.add("here")
config.substitutions.append(("%python", sys.executable))
"""


@pytest.fixture
def write(tmp_path):
    """Writes files below `tmp_path`. One that starts with `#!` is made executable."""

    def write_files(files):
        for name, text in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
            path.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(0o755)

    return write_files


@pytest.fixture
def suite(tmp_path, write):
    """Writes the folder `suite`, with a lit.cfg.py that ends in `config`."""

    def make(files, config=""):
        files = {"lit.cfg.py": LIT_CONFIG + textwrap.dedent(config), **files}
        write({f"suite/{name}": text for name, text in files.items()})
        return tmp_path / "suite"

    return make


@pytest.fixture
def run(litcheck, tmp_path):
    """`litcheck run`, with each test's code and output from the JSON report in `.codes` and `.outputs`."""

    def run_tests(*arguments, **options):
        report = tmp_path / "report.json"
        report.unlink(missing_ok=True)
        done = litcheck("run", "-o", report, *arguments, **options)
        tests = json.loads(report.read_text())["tests"] if report.exists() else []
        done.codes = {test["name"].split(" :: ")[1]: test["code"] for test in tests}
        done.outputs = {test["name"].split(" :: ")[1]: test["output"] for test in tests}
        return done

    return run_tests
