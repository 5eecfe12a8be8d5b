"""`nomicbot run` with its console, between the real WordPress and MediaWiki, and three people in Chromium."""

import os
import socket
import subprocess
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta

import pytest
import requests
import tomli_w
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import expect

from parsers.tracker import Address, Tracker
from tests.console.game import HOUSE_RULES, TRACKER
from tests.live import NOMICBOT, wait_until

PATIENCE_MS = 90_000
BIDS = {"Alder": "4711", "Birch": "3822"}


class Camp:
    """Both sites share a clock, which stands still between `wait`s."""

    def __init__(self, blog, wiki, folder):
        self.blog, self.wiki, self.folder, self.now = blog, wiki, folder, datetime(2061, 3, 4, 10, tzinfo=UTC)
        self.wait()
        for title, text in {"Camp": TRACKER, "Camp Rules": HOUSE_RULES, "Camp Ruleset": "Be kind."}.items():
            wiki.edit(title, text, "Admin")
        self.door = blog.add_post("RefBot", "Signing in", "Post your codes here.")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        pages = {"tracker": "Camp", "house_rules": "Camp Rules", "ruleset": "Camp Ruleset"}
        config = {
            "game": {"emperor": "Fern", "packs": ["house"], "mode": "referee", **pages},
            "blog": {"kind": "wordpress", "url": blog.url, "user": "RefBot"},
            "wiki": {"api": wiki.api, "user": wiki.user},
            "bot": {"margin": "0s", "every": "2s"},
            "console": {"post": self.door, "port": self.port},
        }
        (folder / "config.toml").write_text(tomli_w.dumps(config))
        self.wait()

    def wait(self, **span):
        self.now += timedelta(**span or {"minutes": 1})
        self.blog.set_clock(self.now)
        self.wiki.set_clock(self.now)

    def start(self):
        passwords = {"NOMICBOT_WIKI_PASSWORD": self.wiki.password, "NOMICBOT_BLOG_PASSWORD": self.blog.password}
        with (self.folder / "log").open("a") as log:
            self.bot = subprocess.Popen([NOMICBOT, "run"], cwd=self.folder, env=os.environ | passwords, stderr=log)
        wait_until(lambda: self.status() == 200)

    def kill(self):
        self.bot.kill()
        self.bot.wait()
        wait_until(lambda: self.status() is None)

    def status(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/rulings", timeout=60).status_code
        return None

    def until_shown(self, page, path, words):
        """The bot acts on nothing until the clock has passed it."""

        def is_shown():
            self.wait(seconds=5)
            with suppress(BrowserError):  # a page that is waiting for the bot may reload itself just then
                page.goto(self.url + path)
                page.wait_for_timeout(500)
                return words in page.locator("body").inner_text()
            page.wait_for_timeout(500)  # or each interrupted visit, as it lands, interrupts the next
            return False

        assert any(is_shown() for _ in range(90)), page.locator("body").inner_text()

    def press(self, page, name):
        page.get_by_role("button", name=name).click()


@pytest.fixture
def camp(wordpress, mediawiki, tmp_path):
    with ExitStack() as stack:
        wordpress.empty()
        stack.callback(wordpress.empty)
        for site in (wordpress, mediawiki):
            stack.callback(site.set_clock, None)
        camp = Camp(wordpress, mediawiki, tmp_path)
        stack.callback(lambda: print((tmp_path / "log").read_text()))
        stack.callback(lambda: camp.kill())
        camp.start()
        yield camp


def sign_in(camp, page, name):
    page.set_default_timeout(PATIENCE_MS)
    page.goto(camp.url)
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Who are you?").select_option(name)
    camp.press(page, "Get a code")
    camp.press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    camp.blog.add_comment(camp.door, name, page.evaluate("navigator.clipboard.readText()"))


def test_sealed_bids_through_a_restart_and_then_a_new_dynasty(browser, camp):
    pages, complaints = {}, []
    for name in ("Alder", "Birch", "Fern"):
        page = pages[name] = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.on("console", lambda message: complaints.append(message.text))
        sign_in(camp, page, name)
    camp.wait()
    for name, page in pages.items():
        expect(page.locator("#visitor")).to_contain_text(name, timeout=PATIENCE_MS)  # with no reload
    alder, birch, fern = pages.values()

    # Alder's bid is answered on the open page. Birch's is only acknowledged when the bot is killed.
    for name, bid in BIDS.items():
        page = pages[name]
        page.get_by_role("link", name="Private").click()
        page.get_by_label("Give a private order").fill(f"I offer {bid}")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The bot has your order")).to_be_visible(timeout=PATIENCE_MS)
        if page is alder:
            wait_until(lambda: camp.wait(seconds=1) or "Accepted" in alder.locator("#orders").inner_text())
    birch.goto("about:blank")
    camp.kill()
    camp.start()
    camp.until_shown(birch, "/private", "Accepted")
    assert birch.locator("#orders li").count() == 1
    assert BIDS["Alder"] not in birch.content()
    fern.goto(f"{camp.url}/private")
    assert all(bid in fern.locator("#secrets").inner_text() for bid in BIDS.values())

    camp.wait(hours=9)
    camp.until_shown(alder, "/", "Gems 0 → 1")
    assert Tracker(camp.wiki.text("Camp")).get(Address("Camper", "Alder", "Gems")) == "1"
    replies = [html for html in camp.blog.comments(camp.door) if "has signed in" in html]
    assert len(replies) == 3
    public = [*replies, *map(camp.wiki.text, ("Camp", "User:RefBot/Status")), (camp.folder / "log").read_text()]
    assert not [text for text in public for bid in BIDS.values() if f"offer {bid}" in text]

    camp.wiki.edit("Second Camp", TRACKER, "Admin")
    camp.blog.add_post("Alder", "Ascension Address: Onward", "A new day.")
    camp.until_shown(fern, "/desk", "Name the next Emperor")
    fern.get_by_label("The next Emperor").fill("Alder")
    camp.press(fern, "Name them")
    camp.press(fern, "Do it")
    camp.until_shown(alder, "/desk", "Its title on the wiki")
    alder.get_by_label("Its title on the wiki").fill("Second Camp")
    camp.press(alder, "Begin the dynasty")
    camp.press(alder, "Do it")
    camp.until_shown(alder, "/desk", "Mode: advise")
    camp.press(alder, "Switch to referee")
    camp.press(alder, "Do it")
    camp.until_shown(alder, "/desk", "Mode: referee")

    alder.get_by_role("link", name="Game").click()
    expect(alder.get_by_role("heading", level=1)).to_have_text("Second Camp")
    alder.get_by_role("link", name="Camp", exact=True).click()
    expect(alder.get_by_text("This is an earlier dynasty, under Fern")).to_be_visible()
    # For a moment between two ledgers there is no game to show.
    assert [text for text in complaints if "status of 503" not in text] == []
    assert fern.goto(f"{camp.url}/desk").status == 403
    assert "Traceback" not in (camp.folder / "log").read_text()
