"""The installed command, in a real Chromium."""

import tomllib

from playwright.sync_api import expect

from bot.demo.samples import GAMES
from tests.live import nomicbot
from tests.playground.user import HARBOURS

TOO_SMALL = "all => all.filter(e => Math.min(e.offsetWidth, e.offsetHeight) < 44).map(e => e.outerHTML)"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name, **options):
    with page.expect_navigation():
        page.get_by_role("button", name=name, **{"exact": True} | options).first.click()


def paste_tracker(page, text):
    page.get_by_text("The tracker's wikitext").click()
    page.get_by_label("Wikitext of Gamestate").fill(text)
    press(page, "Save Gamestate")


def tab_to(page, words, key="Tab"):
    for _ in range(40):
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
        press(page, "Choose a game")
        page.get_by_label("A case file").set_input_files(GAMES / f"{pack}.toml")
        check()
        page.get_by_role("button", name="Load").click()
        page.locator("#text").fill("w" * 200)
        page.get_by_role("button", name="Comment", exact=True).click()
        page.locator("button.cell").last.click()
        expect(page.locator("#value")).to_be_focused()
        check()


def test_a_double_click_does_a_thing_once(page):
    def double_click(name, pause):
        box = button(page, name).bounding_box()
        page.mouse.move(box["x"] + 9, box["y"] + 9)
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            pause()

    for place in ("Forest", "Cabin", "Forest"):
        page.locator("#text").fill(f"I travel to {place}")
        button(page, "Comment").dblclick()
        expect(page.locator("#text")).to_have_value("")
    expect(page.locator(".notice")).to_have_count(3)

    # The second click lands on the next page, which has the same button in the same place.
    double_click("+ 1 hour", lambda: expect(page.locator("#clock")).to_contain_text("11:03"))
    press(page, "Take back a step")
    expect(page.locator("#clock")).to_contain_text("10:03")
    double_click("Take back a step", lambda: expect(page.locator("#outcome")).to_contain_text("I travel to Forest"))
    page.reload()
    expect(page.locator(".notice")).to_have_count(2)


def test_typing_replaces_a_cells_value_escape_cancels_and_the_thread_stays_put(page):
    for number in range(8):
        page.locator("#text").fill(f"Chat {number}")
        press(page, "Comment")
    page.evaluate("scrollTo(0, 200)")
    for cell, typed, key, result in [
        ("Cabin's Capacity", "20", "Enter", "20 changed from 2"),
        ("Alder's Items", "Rope", "Enter", "Rope changed from -"),
        ("Birch's Time", "7", "Escape", "40"),
    ]:
        press(page, f"Edit {cell}", exact=False)
        expect(page.locator("#value")).to_be_focused()
        assert page.evaluate("scrollY") == 200
        page.keyboard.type(typed)
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator(":focus")).to_have_text(f"Edit {cell}: {result}")


def test_enter_presses_its_own_boxs_button_and_keeps_the_other_boxes(page):
    page.locator("#text").fill("Unsent")
    page.locator("#span").fill("1w")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#clock")).to_contain_text("11 Mar")
    expect(page.locator("#text")).to_have_value("Unsent")


def test_a_wide_tracker_on_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 740})
    paste_tracker(page, HARBOURS)
    press(page, "Sailor", exact=False)
    page.get_by_text("The tracker's wikitext").click()
    page.get_by_label("Wikitext of Gamestate").fill(HARBOURS.replace("Compass", "Sextant"))
    press(page, "Save Gamestate")
    page.locator(".changes").scroll_into_view_if_needed()
    page.get_by_role("link", name="Isla's Cargo").click()
    expect(page.locator(".changed")).to_be_in_viewport(ratio=0.9)
    expect(page.get_by_role("rowheader", name="Isla")).to_be_in_viewport(ratio=0.9)
    targets = page.locator("button:visible, .button:visible, select:visible, input:visible, summary, .changes a")
    assert targets.evaluate_all(TOO_SMALL) == []
