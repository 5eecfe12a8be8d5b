"""The installed command, in a real Chromium."""

import os
import re
import shutil
import subprocess
import tomllib

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.demo.samples import GAMES
from tests.live import NOMICBOT, nomicbot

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


def tab_to(page, words, key="Tab"):
    for _ in range(30):
        page.keyboard.press(key)
        text, outline = page.evaluate(
            "(e => [e.textContent, getComputedStyle(e).outlineStyle])(document.activeElement)"
        )
        if text.strip().startswith(words):
            assert outline == "solid"
            return
    raise AssertionError(f"{key} never reaches {words}")


def enter(page):
    """Press Enter, and give what has the focus on the next page."""
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("[autofocus]")).to_be_focused()
    expect(page.locator(":focus")).to_be_in_viewport()
    return page.locator(":focus")


def test_a_fight_played_by_keyboard_replays(page, tmp_path):
    tab_to(page, "I pick a fight")
    expect(enter(page)).to_have_value("I pick a fight to move Birch to Forest")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("One bed")
    expect(enter(page)).to_contain_text("Alder picks a Fight with Birch")

    tab_to(page, "Birch")
    enter(page)
    tab_to(page, "Comment")
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_label("Birch's comment")).to_be_focused()
    page.keyboard.type("I spend 11 Time fighting")
    tab_to(page, "Comment")
    expect(enter(page)).to_contain_text("Birch bids 11")

    tab_to(page, "To the deadline")
    expect(enter(page)).to_contain_text("Birch wins the Fight, 22 to 20")
    expect(page.locator(".changed")).to_have_count(5)

    tab_to(page, "Edit Alder's Time")
    expect(enter(page)).to_have_value("5")
    page.keyboard.press("Control+A")
    page.keyboard.type("6")
    expect(enter(page)).to_contain_text("changed from 5")

    tab_to(page, "Save as a case", "Shift+Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert nomicbot("replay", saved).stdout.endswith("1 passed, 0 failed\n")
    case = tomllib.loads(saved.read_text())
    assert case["steps"][0]["post"] == "One bed"
    assert case["end"]["Alder"] == {"Heat": "96.6", "Location": "Forest", "Time": "6"}


def test_nothing_scrolls_sideways_on_a_phone_and_every_field_has_a_label(page):
    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        fields = page.locator("input:not([type=hidden]), select, textarea")
        assert fields.evaluate_all("all => all.filter(field => !field.labels.length).map(field => field.name)") == []

    page.set_viewport_size({"width": 360, "height": 740})
    for pack in ("mines", "raids", "house", "votes"):
        page.get_by_role("link", name="Choose a game").click()
        page.get_by_label("A case file").set_input_files(GAMES / f"{pack}.toml")
        check()
        page.get_by_role("button", name="Load").click()
        page.locator("#text").fill("w" * 200)
        page.get_by_role("button", name="Comment", exact=True).click()
        page.locator("button.cell").last.click()
        expect(page.locator("#value")).to_be_focused()
        check()
