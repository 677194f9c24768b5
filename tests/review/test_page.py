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
    assert page.texts("h1")[0].startswith("2 of 5 tests changed")
    assert f"litcheck review --accept {ids['sub -> xor']} ." in page.texts(".command")
    assert page.texts(".actual-mark")[0] == "xor"
    assert [bar.split() for bar in page.texts("#targets button")] == [["riscv32", "+1"], ["riscv64", "+1"]]
    assert page.texts("[src], [href]:not([href^='#'])") == []
    page.find(f"#causes [value='{ids['added: or']}']").click()
    assert page.texts(".row .name") == page.reopened().texts(".row .name") == ["b.ll h"]


def test_passes_head_their_groups_and_the_address_stays_short(page_of, changed):
    found = changed.json()
    for change in (change for group in found["groups"] for change in group["changes"]):
        change["pass"] = {"f": "machine-cse", "g": "isel"}.get(change["function"])
        change["after_pass"] = {"remark": "", "diff": ["-SUB", "+XOR"], "commands": ["llc -print"], "run_line": 1}
    found["unnoticed"] = [{**change, "test": "quiet.ll", "regressions": ["24 to 40 VGPRs"]}]
    found["warnings"] = [{"test": "b.ll", "line": None, "message": f"look {number}"} for number in range(5)]
    (changed.folder / "passes.json").write_text(json.dumps(found))
    page = page_of("--merge", "passes.json")
    headings = [text.split()[:2] for text in page.texts(".pass h2")]
    assert sorted(headings[:2]) == [["Pass", "isel"], ["Pass", "machine-cse"]] and headings[2:] == [["The", "pass"]]
    assert page.texts(".row .name")[-3:] == [f"quiet.ll {change['title']}", "broken.ll", "by-hand.ll"]
    page.find("#passes [value=isel]").click()
    assert page.texts(".row .name") == ["a.ll g", "b.ll g", "b.ll g"], "one change is in two groups"
    assert page.texts("#count")[0].startswith("2 of ")
    assert page.texts(".pass .command")[0].startswith("litcheck review --accept isel ")
    page.find(".after-pass summary").click()
    assert page.find(".after-pass").text.split("\n")[0] == "Right after isel"
    assert "XOR" in page.find(".after-pass .actual-row").text and page.find(".after-pass .command").text == "llc -print"

    page.find("#clear").click()
    assert len(page.texts(".row[open]")) > 2
    page.find(".row:not([open]) > summary").click()
    assert page.browser.current_url.count("open=") == 1
    assert page.texts(".row[open] .name") == page.reopened().texts(".row[open] .name")

    group = next(group for group in found["groups"] if group["summary"] == "added: or")
    page.press("/", group["id"])
    assert page.texts(".row .name") == ["b.ll h"]
    assert page.texts(".body .note") == [f"look {number}" for number in range(5)]
    assert page.texts("header .note")[2:] == ["b.ll: look 2", "and 2 more warnings, under Warnings"]


def test_noise_is_folded_until_all_is_opened(page_of, suite):
    test = suite.write("a.ll")
    test.write_text(suite.fresh.replace("xor a0, a0, a1", "xor t0, a0, a1").replace("andi a0, a0", "andi a0, t0"))
    page = page_of(".")
    assert page.texts("h2")[0].startswith("Noise: ") and page.texts(".row") == []
    page.find("#open-all").click()
    assert page.texts(".row[open] .name") == ["a.ll f", "a.ll g", "a.ll h"]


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
