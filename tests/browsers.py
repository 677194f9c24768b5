"""Fixtures that open a page in Chromium and in Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

WIDE, NARROW = 1400, 400


def _installed(*names):
    if missing := [name for name in names if not shutil.which(name)]:
        pytest.skip(f"needs {' and '.join(missing)}; ci/install.sh installs them")
    return map(shutil.which, names)


def _chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, driver = _installed("chromium", "chromedriver")
    offline = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in ["--headless", "--disable-gpu", "--disable-dev-shm-usage", *offline, *as_root]:
        options.add_argument(flag)
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = _installed("firefox-esr", "geckodriver")
    options.add_argument("--headless")
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


@pytest.fixture(scope="session", params=[_chromium, _firefox], ids=["chromium", "firefox"])
def browser(request):
    with request.param() as started:
        started.script_errors = []
        started.script.add_javascript_error_handler(lambda error: started.script_errors.append(error.text))
        yield started


class Page:
    def __init__(self, browser, address, width):
        self.browser = browser
        browser.get("about:blank")
        browser.browsing_context.set_viewport(
            context=browser.current_window_handle, viewport={"width": width, "height": 800}
        )
        browser.get(address)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map((it) => {expression})"
        return self.browser.execute_script(script, selector)

    def texts(self, selector):
        return self.each(selector, "it.innerText")

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def reopened(self):
        """As by someone who was sent the address."""
        return Page(self.browser, self.browser.current_url, self.browser.execute_script("return innerWidth"))

    @property
    def focused(self):
        return self.browser.switch_to.active_element

    @property
    def scrolls_sideways(self):
        return self.each("html", "it.scrollWidth > it.clientWidth") == [True]


@pytest.fixture
def open_page(browser):
    browser.script_errors.clear()
    yield lambda path, narrow=False: Page(browser, path.as_uri(), NARROW if narrow else WIDE)
    assert browser.script_errors == []
