"""The page of a review, in Chromium and in Firefox."""

import json

import pytest
from selenium.webdriver import Keys


@pytest.fixture
def page_of(litcheck, open_page, tmp_path):
    def review_and_open(*arguments, narrow=False):
        assert litcheck("review", "--html=review.html", *arguments).returncode == 1
        return open_page(tmp_path / "review.html", narrow)

    return review_and_open


def test_it_shows_groups_their_commands_and_a_chart(page_of, changed):
    ids, page = changed.ids(), page_of(".")
    assert page.texts("h1")[0].startswith("2 of 4 generated tests changed")
    assert f"litcheck review --accept {ids['sub -> xor']} ." in page.texts(".command")
    assert page.texts(".actual-mark")[0] == "xor"
    assert [bar.split() for bar in page.texts("#targets button")] == [["riscv32", "+1"], ["riscv64", "+1"]]
    assert page.texts("[src], [href]:not([href^='#'])") == []
    page.find(f"#causes [value='{ids['added: or']}']").click()
    assert page.texts(".row .name") == page.reopened().texts(".row .name") == ["b.ll h"]


def test_markup_stays_text_in_a_narrow_window(page_of, suite):
    markup = "</script><img src=x onerror=alert(1)>"
    (suite.folder / "<b>&.ll").write_text(suite.fresh.replace("   xor ", f"   {markup} ", 1))
    page = page_of(".", narrow=True)
    assert page.texts(".row .name") == ["<b>&.ll f"]
    assert markup in page.find(".lines").text
    assert page.texts("img, b") == [] and not page.scrolls_sideways


def test_five_thousand_changes_are_drawn_a_few_at_a_time(page_of, suite):
    suite.write("a.ll", f="opcode")
    found = suite.json()
    (group,) = found["groups"]
    group["changes"] = [{**group["changes"][0], "test": f"case{number}.ll"} for number in range(5000)]
    (suite.folder / "many.json").write_text(json.dumps({**found, "tests": 5000}))
    page = page_of("--merge", "many.json")
    assert page.texts("#count") == ["5,000 of 5,000 changes"]
    assert len(page.texts(".row")) == 200
    page.find("#search").send_keys(Keys.CONTROL, "a")
    page.press("case4999")
    assert page.texts(".row .name") == ["case4999.ll f"]
