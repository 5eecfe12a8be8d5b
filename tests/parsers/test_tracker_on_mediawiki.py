"""The scanner, edits and escaping, checked against a real MediaWiki's rendering."""

import requests
from bs4 import BeautifulSoup

from parsers.tracker import Address, Tracker
from parsers.tracker.hints import Hints
from parsers.wiki.text import escape
from tests.parsers.test_tracker import HEADER, VILLAGER, table
from tests.parsers.wikisoup import CELLS, MARKS

VALUES = [*MARKS, *(mark + "x" + mark for mark in MARKS), "{{subst:Row}}", "[[A|]]", "-5", "+5", "----", "== a =="]


def render(mediawiki, wikitext):
    """The page as it would show after a save, less footnotes and struck-out text."""
    form = {"action": "parse", "text": wikitext, "pst": 1, "contentmodel": "wikitext", "format": "json"}
    with requests.Session() as session:
        session.trust_env = False
        html = session.post(mediawiki.api, form, timeout=60).json()["parse"]["text"]["*"]
    page = BeautifulSoup(html.replace("<br", " <br"), "lxml")
    for unseen in page.select("s, sup.reference"):
        unseen.extract()
    return page


def words(text):
    return " ".join(text.split())


def test_mediawiki_shows_what_was_read_and_written(mediawiki):
    olds = [cell for cell in CELLS if not any(mark in cell for mark in ("span=", "{{", "<ref", "<s>open"))]
    styles = ("| {} || {} || {}", "|{}\n|{}\n| {}", "! {} !! {}\n| {}")
    rows = [styles[n % 3].format(f"P{n}", "5", olds[n % len(olds)]) for n in range(len(VALUES))]
    before = Tracker(table(HEADER, *rows), (VILLAGER,))
    columns = before.columns("Villager")
    changes = {Address("Villager", f"P{n}", columns[n % 2]): value for n, value in enumerate(VALUES)}
    after = before.edit(changes | {Address("Villager", "a|b", ""): "a|b", Address("Villager", "P0", ""): None})
    for tracker in (before, after):
        shown = [[words(cell.text) for cell in row(["td", "th"])] for row in render(mediawiki, tracker.text)("tr")]
        assert shown[1:] == [
            [words(tracker.get(Address("Villager", row, column))) for column in ("", *columns)]
            for row in tracker.rows("Villager")
        ]

    prose = [value for value in VALUES if value.strip()]
    page = render(mediawiki, "\n\n".join(map(escape, prose)))
    assert [words(paragraph.text) for paragraph in page("p")] == list(map(words, prose))
    assert not page.select("a, b, i, li, table")


def test_mediawiki_takes_arguments_sort_keys_and_links_as_the_bot_does(mediawiki):
    def shown(cell, value):
        hints = Hints(addresses=("https://example.org/a?b=1&c=2",))
        tracker = Tracker(table(HEADER, f"| Ash || {cell} || 5"), (VILLAGER,), hints)
        return render(mediawiki, tracker.edit({Address("Villager", "Ash", "Location"): value}).text)("td")[1]

    mediawiki.edit("Template:Tag", '<span class="tag" title="{{{2|}}}">{{{1}}}</span>')
    for value in ("a=b", "a|b", "a}}b", "{{tag|x}}", "* a", "~~~~", "-5"):
        for cell in ("{{tag|Axe|red}}", "{{ tag | 2 = red | 1 = Axe }}", "{{tag|[[Tools|Axe]]|red}}"):
            (tag,) = shown(cell, value).select(".tag")
            assert (words(tag.text), tag["title"]) == (value, "red")

    for key in ('"Axe"', "Axe", "'Axe'"):
        cell = shown(f"data-sort-value={key} | Axe", 'a "b" | c')
        assert cell["data-sort-value"] == words(cell.text) == 'a "b" | c'

    cell = shown("-", "See https://example.org/a?b=1&c=2, not https://example.org/a?b=1&c=23.")
    assert [link["href"] for link in cell("a")] == ["https://example.org/a?b=1&c=2"]
