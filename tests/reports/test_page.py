"""The page of a run, in Chromium and in Firefox."""

import subprocess
import sys

import pytest
from selenium.webdriver import Keys

# A format that runs nothing, to have many results quickly.
MANY = """\
import lit.formats, lit.Test

class Many(lit.formats.TestFormat):
    def getTestsInDirectory(self, suite, path, lit_config, config):
        return (lit.Test.Test(suite, (f"folder{n % 100}", f"case{n}.ll"), config) for n in range(5000))

    def execute(self, test, lit_config):
        name = test.path_in_suite[-1]
        return lit.Test.Result(lit.Test.FAIL if name.endswith("0.ll") else lit.Test.PASS, f"{name} broke")

config.name = "many"
config.test_format = Many()
"""


@pytest.fixture
def page_of(litcheck, open_page, tmp_path):
    def run_and_open(*arguments, narrow=False):
        litcheck("run", "-q", "--html=report.html", *arguments)
        return open_page(tmp_path / "report.html", narrow)

    return run_and_open


@pytest.fixture
def mixed(suite, fresh_and_stale):
    """`stale.ll` fails for GFX8, `both.ll` for GFX7 too, and `other.ll` for GFX7 alone."""
    wrong_for_gfx7 = ("GFX7-NEXT:    [[Y:%.*]] = shl i32 [[X]], 1", "GFX7-NEXT:    [[Y:%.*]] = shl i32 [[X]], 7")
    more = {"both.ll": "stale.ll", "other.ll": "fresh.ll"}
    more = {name: fresh_and_stale[source].replace(*wrong_for_gfx7) for name, source in more.items()}
    return suite(
        {
            **fresh_and_stale,
            **more,
            "stale.ll.test": "RUN: sleep 0.3",
            "away.test": "REQUIRES: away\nRUN: true",
            "z.test": "RUN: false",
        }
    )


def names(page, rows=".row"):
    return [name.partition(" :: ")[2] for name in page.texts(f"{rows} .name")]


def search(page, query):
    page.find("#search").send_keys(Keys.CONTROL, "a")
    page.press(query)
    return names(page)


def test_the_page_opens_at_the_diff(page_of, suite, fresh_and_stale):
    page = page_of(suite(fresh_and_stale))
    assert page.texts("h1") == ["1 of 2 tests failed"]
    assert names(page) == ["stale.ll", "fresh.ll"]
    assert page.find(".expected-row").text.split() == ["14", "-", "%y", "=", "shl", "i32", "%x,", "7"]
    assert page.texts(".expected-mark, .actual-mark") == ["7", "1"]
    assert page.texts(".row .command") == ["litcheck run -v suite/stale.ll", "litcheck update suite/stale.ll"]
    assert [row.split()[1:] for row in page.texts("#targets tr")] == [list("1100"), list("2000"), list("2000")]
    assert page.texts("[src], [href]:not([href^='#'])") == []


def test_filters_and_search(page_of, mixed):
    page = page_of(mixed)
    page.find("#targets [value=GFX8]").click()
    page.find("#codes [value=FAIL]").click()
    assert names(page) == ["both.ll", "stale.ll"]
    page.find("#alone").click()
    assert names(page) == ["stale.ll"]

    page.browser.back()
    assert names(page) == ["both.ll", "stale.ll"]
    assert not page.find("#alone").is_selected()
    page.find("#close-all").click()
    page.find(".row:last-of-type > summary").click()
    page = page.reopened()
    assert (names(page), names(page, ".row[open]")) == (["both.ll", "stale.ll"], ["stale.ll"])

    page.find("#clear").click()
    assert (
        search(page, "@TWICE shl")
        == search(page, '"shl i32"')
        == search(page, "twi*")
        == ["both.ll", "other.ll", "stale.ll"]
    )
    assert search(page, "twi") == search(page, '"i32 shl"') == search(page, "litcheck") == []
    assert search(page, "away") == ["away.test"]
    assert "requires the following unavailable features: away" in page.find(".log").text

    widths = page.each("#slowest .bar", "it.offsetWidth")
    assert widths == sorted(widths, reverse=True)
    assert widths[0] > widths[-1]
    page.find("#slowest [title='suite :: stale.ll']").click()
    assert names(page, ".row[open]") == names(page) == ["stale.ll"]


def test_a_narrow_window_and_the_keyboard_alone(page_of, mixed):
    page = page_of("--report-failures-only", mixed, narrow=True)
    assert page.texts("h1, #count") == ["4 of 7 tests failed", "4 of 7 tests"]
    assert "PASS 2" in page.texts("#codes button")
    assert all(page.texts(".caption")), "a closed row has a headline"
    page.press(Keys.TAB, Keys.ENTER, Keys.ENTER, Keys.TAB)
    assert page.focused.accessible_name == "Copy the command to reproduce"
    page.press(Keys.ENTER)
    assert page.browser.execute_script("return getSelection().toString()").startswith("litcheck run -v suite/")
    page.find("#open-all").click()
    assert all(page.each(".tags span", "it.offsetWidth > 0 && it.getBoundingClientRect().right <= 400"))
    assert not page.scrolls_sideways
    page.find("#slowest-panel summary").click()
    page.find("#slowest button:last-child").click()
    assert page.each(
        ".row > summary", "it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom < 800"
    ) == [True]


def test_markup_and_control_characters_stay_text(page_of, suite, hostile):
    page = page_of(suite(hostile))
    assert names(page) == ["<b>&\\x1b\\udcff\\n::error::.test"]
    page.find(".body summary").click()
    for part in (".lines", ".log"):
        assert "</script><img src=x onerror=alert(1)> ]]\\x01> &amp; \\x1b[31m" in page.find(part).text
    assert page.texts("img, b") == []


def test_tests_that_were_not_reached_are_listed_and_those_filtered_out_are_not(page_of, suite):
    files = {"a.test": "RUN: false", "b.test": "RUN: true", "c.test": "RUN: true"}
    page = page_of("-j1", "--order=lexical", "--max-failures=1", "--filter-out=c.test", suite(files))
    assert page.texts(".code") == ["FAIL", "SKIPPED"]


def test_five_thousand_tests_are_drawn_a_batch_at_a_time(page_of, tmp_path):
    (tmp_path / "lit.cfg.py").write_text(MANY)
    page = page_of(".")
    assert page.texts("h1, #count") == ["500 of 5,000 tests failed", "5,000 of 5,000 tests"]
    assert page.texts("h2") == ["... broke 500 tests", "Did not fail 4,500 tests"]
    assert len(names(page)) == 50
    page.find(".more").click()
    assert len(set(names(page))) == 75
    assert search(page, "case4999") == ["folder99/case4999.ll"]


def test_a_page_that_cannot_be_written_is_refused_before_the_run(litcheck, suite):
    done = litcheck("run", "--html=absent/report.html", suite({"a.test": "RUN: true"}))
    assert (done.returncode, done.stdout) == (2, "")
    assert "'absent/report.html' is not the name of a file in a folder that exists" in done.stderr


def test_a_cancelled_job_still_writes_its_page(suite, tmp_path):
    folder = suite({"a.test": "RUN: true", "b.test": "RUN: sleep 100"})
    command = [sys.executable, "-m", "litcheck", "run", "-j1", "--order=lexical", "--html=report.html", folder]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as job:
        next(line for line in job.stdout if line.startswith("PASS"))
        job.terminate()
        job.communicate()
    assert job.returncode == 130
    assert ">The run stopped early</h1>" in (tmp_path / "report.html").read_text()
