"""The HTML report, in Chromium."""

import os
import shutil
import subprocess
import sys

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

# A format that runs nothing, to have many results quickly.
MANY = """\
import lit.formats, lit.Test

class Many(lit.formats.TestFormat):
    def getTestsInDirectory(self, suite, path, lit_config, config):
        return (lit.Test.Test(suite, (f"folder{n % 100}", f"case{n}.ll"), config) for n in range(20000))

    def execute(self, test, lit_config):
        name = test.path_in_suite[-1]
        return lit.Test.Result(lit.Test.FAIL if name.endswith("00.ll") else lit.Test.PASS, f"{name} broke")

config.name = "many"
config.test_format = Many()
"""


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs Chromium (Debian: chromium chromium-driver)")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in [
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--window-size=1400,900",
        *offline,
        *as_root,
    ]:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((found) => found.innerText)"
        return self.browser.execute_script(script, selector)

    @property
    def names(self):
        return [name.partition(" :: ")[2] for name in self.texts(".name")]


@pytest.fixture
def page_of(litcheck, browser, tmp_path):
    def run_and_open(*arguments):
        litcheck("run", "-q", "--html=report.html", *arguments)
        browser.get((tmp_path / "report.html").as_uri())
        return Page(browser)

    yield run_and_open
    assert browser.get_log("browser") == []


def test_the_page_opens_at_the_diff(page_of, suite, fresh_and_stale):
    page = page_of(suite(fresh_and_stale))
    assert page.texts("h1") == ["1 of 2 tests failed"]
    assert page.names == ["stale.ll", "fresh.ll"]
    assert page.find(".expected-row").text.split() == ["14", "-", "%y", "=", "shl", "i32", "%x,", "7"]
    assert page.texts(".expected-mark, .actual-mark") == ["7", "1"]
    assert page.texts(".command") == ["litcheck run -v suite/stale.ll", "litcheck update suite/stale.ll"]
    assert [row.split() for row in page.texts("#targets tr")] == [
        ["GFX8", "1", "1", "0", "0"],
        ["GFX7", "2", "0", "0", "0"],
        ["GFX9", "2", "0", "0", "0"],
    ]
    assert page.texts("[src], [href]") == []


def test_search_filters_and_chart(page_of, suite, fresh_and_stale):
    page = page_of(suite({**fresh_and_stale, "away.test": "REQUIRES: away\nRUN: true", "z.test": "RUN: true"}))
    page.find("#codes [value=PASS]").click()
    assert page.names == ["fresh.ll", "z.test"]
    page.find("#targets [value=GFX8]").click()
    assert page.names == ["fresh.ll"]
    page.find("#clear").click()
    page.find("#search").send_keys("@TWICE shl")
    assert page.names == ["stale.ll"]
    page.find("#clear").click()
    page.find("#codes [value=UNSUPPORTED]").click()
    assert "requires the following unavailable features: away" in page.find(".log").text

    widths = [bar.size["width"] for bar in page.browser.find_elements(By.CSS_SELECTOR, "#slowest .bar")]
    assert widths == sorted(widths, reverse=True)
    assert widths[0] > widths[-1]
    page.find("#slowest [title='suite :: fresh.ll']").click()
    assert page.names == ["fresh.ll"]


def test_markup_and_control_characters_stay_text(page_of, suite, hostile):
    page = page_of(suite(hostile))
    assert page.names == ["<b>&\\x1b\\udcff\\n::error::.test"]
    page.find(".body summary").click()
    for part in (".lines", ".log"):
        assert "</script><img src=x onerror=alert(1)> ]]\\x01> &amp; \\x1b[31m" in page.find(part).text
    assert page.texts("img, b") == []


def test_tests_that_were_not_reached_are_listed_and_those_filtered_out_are_not(page_of, suite):
    files = {"a.test": "RUN: false", "b.test": "RUN: true", "c.test": "RUN: true"}
    page = page_of("-j1", "--order=lexical", "--max-failures=1", "--filter-out=c.test", suite(files))
    assert page.texts(".code") == ["FAIL", "SKIPPED"]


def test_twenty_thousand_tests_are_drawn_a_batch_at_a_time(page_of, tmp_path):
    (tmp_path / "lit.cfg.py").write_text(MANY)
    page = page_of(".")
    assert page.texts("h1, #count") == ["199 of 20,000 tests failed", "20,000 of 20,000 tests"]
    assert len(page.names) == 200
    page.find("#more").click()
    assert len(set(page.names)) == 400
    page.find("#search").send_keys("case19999")
    assert page.names == ["folder99/case19999.ll"]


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
