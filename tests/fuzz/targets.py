"""Each parser as a function of any text. It fails by raising anything but the parser's own refusal.

Where a parser reads whole pages, the text's first character chooses a frame to put the rest in. So most mutations
fall in a cell or a message, and few are spent on breaking the table round it.
"""

from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path

from bot.dice.chain import KeyChain
from bot.dice.history import LogEdit
from bot.dice.log import extend_log, extends
from bot.dice.verify import verify_pages
from bot.engine.columns import _MAX_TEXT
from bot.game.house_book import MAX_ROWS
from bot.house.checking import check_rows
from bot.house.compiling import pack_of
from bot.house.layout import Layout, survey
from bot.house.readings import read_back
from bot.house.trust import revise
from parsers.blog import layout as blog
from parsers.blog.pages import BlogPage, decode
from parsers.blog.speech import read_passages, read_speech
from parsers.house.page import read_house_page
from parsers.phrases.finding import MAX_MOVES, find_moves, possible_phrases
from parsers.tracker import Address, Shape, Tracker, Unreadable, values
from parsers.tracker.hints import hints_in
from parsers.wiki.text import tidy
from tests.house.realm import REALM, table
from tests.house.settlers import SETTLERS
from tests.parsers.game import PHRASES, PLAYERS, SLOTS

NOW = datetime(2024, 12, 31, tzinfo=UTC)
CHAIN = KeyChain(b"example", date(2024, 3, 4))
SHAPES = (Shape("Villager", ("Location", "Time", "Items")), Shape("Cell", ("Contents",), grid=True))
HERE = "\ue000"
TABLE_FRAMES = [HERE, table("Villager Items", ("Ash", HERE), ("Elm", "Rope")), f"Weather: {HERE}\n"]
RULE_FRAMES = {
    "page": HERE,
    "phrase": table("Phrase Effects", (HERE, "gain 1 Gold")),
    "effects": table("Phrase Effects", ("I act {target} {n}", HERE)),
    "requires": table("Phrase Requires", ("I act {target} {n}", HERE)),
    "limit": table("Phrase Limit", ("I act {target}", HERE)),
    "who": table("Phrase Who", ("I act", HERE)),
    "when": table("When Effects", (HERE, "increase Pot by 1")),
    "term": table("Term Means", ("Ready", HERE)),
    "column": table("Column Type Range Default", (HERE,)),
}
HOUSE_FRAMES = [(players, frame) for players in ("Knight", "Settler") for frame in RULE_FRAMES.values()]
BLOG_PAGES = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parents[1].glob("samples/*.html"))]
BLOG_FRAMES = [HERE, *(page.replace("<p>I ", f"{HERE}<p>I ") for page in BLOG_PAGES)]


def choosing(frames, frame):
    """The first character of a text that is to go in this frame."""
    return chr(len(frames) * 4 + frames.index(frame))


def _chosen(frames, text):
    return frames[ord(text[:1] or " ") % len(frames)]


def speech(html):
    said = read_speech(html)
    assert "\n\n\n" not in said.text
    assert "\n" not in said.everything
    assert all(passage.text for passage in read_passages(html))


def phrases(html):
    text = read_speech(html).to_search
    found = find_moves(text, PHRASES, lambda _, name: SLOTS[name], PLAYERS)
    assert len(found) <= MAX_MOVES + 1
    assert {move.index for move in found} <= set(possible_phrases(text, PHRASES))
    places = [0, *(place for move in found for place in (move.start, move.end)), len(text)]
    assert places == sorted(places)


def tables(text):
    """Anything after a form feed is the value to write."""
    typed, _, value = text[1:].partition("\f")
    frame = _chosen(TABLE_FRAMES, text)
    tracker = Tracker(frame.replace(HERE, typed), SHAPES)
    assert all(tracker.problems)
    survey(tracker, {}, Layout())
    for address in _some_cells(tracker):
        with suppress(Unreadable):
            edited = tracker
            for new in _new_values(tracker.get(address) or "", value[:_MAX_TEXT] or "7"):
                edited = edited.edit({address: new})
                assert edited.get(address) == tidy(new)
            _check_reads_as_afresh(edited, tracker)
    by_hand = frame.replace(HERE, value or typed.replace("1", "2"))
    _check_reads_as_afresh(Tracker(by_hand, SHAPES, like=tracker), tracker)
    for name in tracker.tables[:1]:
        with suppress(Unreadable):
            tracker.changed(tracker.edit({Address(name, "Newcomer", ""): "Newcomer"}))
        with suppress(Unreadable):
            tracker.edit({Address(name, row, ""): None for row in tracker.rows(name)[:1]})


def _some_cells(tracker):
    cells = [Address("", "", label) for label in tracker.labels[:1]]
    for name in tracker.tables[:1]:
        with suppress(Unreadable):
            cells += [Address(name, row, each) for row in tracker.rows(name)[:1] for each in tracker.columns(name)]
    return [address for address in cells if address.column][-2:]


def _check_reads_as_afresh(revised, earlier):
    """A revision shares what was read of an earlier one."""
    afresh = Tracker(revised.text, SHAPES)
    assert _readings(revised) == _readings(afresh)
    assert earlier.changed(revised) == earlier.changed(afresh)


def _readings(tracker):
    """Some cells, and the names of all rows, or why they cannot be read."""
    try:
        return [tracker.get(cell) for cell in _some_cells(tracker)], [tracker.rows(name) for name in tracker.tables]
    except Unreadable as refusal:
        return str(refusal)


def _new_values(old, value):
    """What moves make of the old value, and then the value given."""
    yield values.write_list([*values.read_list(old)[1:], "Lamp"], old)
    with suppress(ValueError):
        yield values.write_number((values.read_number(old) or 0) + 1, old)
    with suppress(ValueError):
        yield values.write_counts({name: count + 1 for name, count in values.read_counts(old).items()}, old)
    yield value


@cache
def _layout(players):
    return Layout(survey(Tracker(REALM if players == "Knight" else SETTLERS), {}, Layout()), players)


def house(text):
    players, frame = _chosen(HOUSE_FRAMES, text)
    layout, page = _layout(players), frame.replace(HERE, text[1:])
    try:
        rows = revise([], read_house_page(page).rows[:MAX_ROWS], "Fern", by_admin=True)
    except Unreadable:
        return
    hints_in(row.trusted.cells for row in rows)
    check_rows(rows, layout)
    pack_of(rows, layout)
    for row, reading in read_back(rows, layout):
        assert reading or row.mistake


def blog_pages(text):
    html = decode(_chosen(BLOG_FRAMES, text).replace(HERE, text[1:]).encode(errors="surrogatepass"))
    for single in (False, True):
        with suppress(blog.PageError):
            page = BlogPage(html, "https://blog.invalid/archive/post_2", NOW, blog.BlogLayout(), single)
            assert page.entries or not page.comments
            _ = page.text, page.is_empty_list, page.lacks_its_post, page.roster(), page.link_to_page(10)
            _ = page.login_form(), page.comment_form()


def dice_log(text):
    """Each form feed ends a revision."""
    revisions = text.split("\f")
    history = [LogEdit(f"Revision {n}", "RefBot", NOW, "".join(revisions[: n + 1])) for n in range(len(revisions[:9]))]
    text = history[-1].text.rstrip()  # as a wiki saves it
    assert verify_pages([(text, history)]).summary().encode()
    assert extends(extend_log(text, CHAIN, [], date(2024, 3, 9)), text)
