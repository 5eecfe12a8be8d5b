"""The installed playground, open in Chromium."""

import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.live import NOMICBOT

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the Debian package chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=FLAGS) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """On a new playground. Whatever the Content-Security-Policy blocks fails the test."""
    with subprocess.Popen([NOMICBOT, "playground", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            with browser.new_page() as page:
                complaints = []
                page.on("console", lambda message: complaints.append(message.text))
                page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
                yield page
                assert complaints == []
        finally:
            server.terminate()
