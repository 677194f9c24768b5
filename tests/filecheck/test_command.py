"""`litcheck filecheck` as a process."""

import re

from litcheck_harness.filecheck.arguments import parse_arguments


def test_streams_and_statuses(litcheck, tmp_path):
    (tmp_path / "checks").write_bytes(b"CHECK: a\xff\n")
    passed = litcheck("filecheck", "checks", input=b"a\xff", text=False)
    assert (passed.returncode, passed.stdout, passed.stderr) == (0, b"", b"")
    failed = litcheck("filecheck", "checks", input=b"b", text=False)
    assert (failed.returncode, failed.stdout) == (1, b"")
    assert b"\nCHECK: a\xff\n" in failed.stderr
    assert litcheck("filecheck", "absent").returncode == 2


def test_checks_from_standard_input(litcheck, tmp_path):
    (tmp_path / "input").write_text("a")
    assert litcheck("filecheck", "-", "--input-file=input", input="CHECK: b\n").stderr.startswith("<stdin>:1:8: error")


def test_help_lists_only_flags_that_exist(litcheck):
    flags = re.findall(r"(?m)^  (--?[a-z][a-z-]*)", litcheck("filecheck", "--help").stdout)
    assert len(flags) > 15
    for flag in flags:
        assert "Unknown" not in str(parse_arguments(["FileCheck", flag], {}))


def test_version_and_dump_help(litcheck):
    assert "LLVM version 22." in litcheck("filecheck", "--version").stdout
    assert "next:3'1" in litcheck("filecheck", "--dump-input=help").stdout
