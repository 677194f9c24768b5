from xml.etree import ElementTree


def test_markup_and_control_characters_stay_text(litcheck, suite, hostile, tmp_path):
    assert litcheck("run", "--xunit-xml-output=x.xml", suite(hostile)).returncode == 1
    (case,) = ElementTree.parse(tmp_path / "x.xml").iter("testcase")
    assert case.get("name") == "<b>&\\x1b\\udcff\n::error::.test"
    assert "</script><img src=x onerror=alert(1)> ]]\\x01> &amp; \\x1b[31m \ufffd \\uffff" in case.find("failure").text
