"""Annotations for GitHub Actions."""

from harness.reports.annotations import Annotation


def test_the_file_is_named_from_the_root_of_the_checkout(tmp_path):
    annotation = Annotation(str(tmp_path / "tests/a.ll"), 7, "title", "message")
    assert (
        annotation.command({"GITHUB_WORKSPACE": str(tmp_path)}) == "::error file=tests/a.ll,line=7,title=title::message"
    )


def test_no_text_can_end_a_property_or_start_a_command():
    annotation = Annotation("a,line=1::\n.ll", None, "%0A", "%x\r\n::error::\x1b[0m", "warning")
    assert annotation.command({}) == (r"::warning file=a%2Cline=1%3A%3A\n.ll,title=%250A::%25x\r%0A::error::\x1b[0m")
