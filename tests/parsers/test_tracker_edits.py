"""Editing: only a cell's own bytes change."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.tracker import Address, Markup, Tracker, Unreadable, values
from parsers.tracker.editing import with_changes
from parsers.tracker.hints import NO_HINTS
from parsers.tracker.reading import ParsedPage
from parsers.wiki.text import tidy
from tests.parsers.test_tracker import ASH, CHART, HEADER, TIME, VILLAGER, table, village
from tests.parsers.wikisoup import CELLS, NAMES, soup, trackers

ELM = Address("Villager", "Elm", "")
LOCATION = TIME._replace(column="Location")


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        (" 5   ", "12", " 12   "),
        (" ", "5", " 5 "),
        ("", "5", " 5"),
        (" align=right | 5 <!-- a|b --> ", "6", " align=right | 6 <!-- a|b --> "),
        (" '''5'''<ref>1</ref> ", "-6", " '''-6'''<ref>1</ref> "),
        (" <s>4</s> 5 ", "6", " <s>4</s> 6 "),
        (' <span style="color:red">5</span> ', "6", ' <span style="color:red">6</span> '),
        (" '''5''' <!-- a --> ", "", " '''&nbsp;''' <!-- a --> "),
        (" [[Cabin]] ", "Miller's Pond", " [[Miller's Pond]] "),
        (" [[Cabin]] ", "-", " - "),
        (" [[User:Elm|Elm]] ", "Fir", " [[User:Fir|Fir]] "),
        (" [[Log|5]] ", "6", " [[Log|6]] "),
        (" [[Tools|Axe]], ''Rope'', Lamp ", "Axe, Lamp, Key", " [[Tools|Axe]], Lamp, Key "),
        (" [[Axe]], [[Rope]] ", "Rope, Key", " [[Rope]], [[Key]] "),
        (" '''3''' [[Wood]], 2 [[Stone]] ", "4 Wood", " '''4''' [[Wood]] "),
        (" Axe, Rope<!-- lent -->, Key ", "Axe, Key", " Axe<!-- lent -->, Key "),
        (" Axe<br />Rope ", "Axe\nRope\nKey", " Axe<br />Rope<br />Key "),
        ("\n* Axe\n* Rope\n", "Rope\nKey", "\n* Rope\n* Key\n"),
        (" '''five''' ", "five", " '''five''' "),
        (" 5 ", "a||b", " a&#124;&#124;b "),
        (" 5 ", Markup("[[Log|six]]"), " [[Log|six]] "),
    ],
)
def test_an_edit_keeps_all_that_it_can(before, value, after):
    assert village(f"| Ash ||{before}|| 5").edit({LOCATION: value}).text == village(f"| Ash ||{after}|| 5").text


@pytest.mark.parametrize("value", ["-5", "+5", "-"])
def test_a_sign_never_touches_the_pipe_that_starts_a_line(value):
    assert f"\n| {value}\n|}}" in village("|Ash\n|Cabin\n|5").edit({TIME: value}).text


@pytest.mark.parametrize(
    ("before", "after"),
    [("| Ash", "| Ash || || 5"), ("| Ash\n| Cabin", "| Ash\n| Cabin\n| 5"), ("! Ash", "! Ash\n| \n| 5")],
)
def test_a_short_row_grows(before, after):
    assert village(before).edit({TIME: "5"}).text == village(after).text


@pytest.mark.parametrize(
    ("rows", "changes", "cause"),
    [
        (["| Ash || colspan=2 | 5"], {TIME: "6"}, "spans"),
        (["| Elm || Wood || rowspan=2 | 5", "| Ash || Cabin"], {TIME: "6"}, "spans"),
        (["| Elm || rowspan=2 | Wood || 5", "| Ash || 5"], {ELM: None}, "shift"),
        (["| Ash || rowspan=2 | Wood || 5", "| Fir || 5"], {ELM: "Elm"}, "shift"),
        (["| Ash || Cabin || {{Hours}}"], {TIME: "6"}, "template"),
        ([ASH], {LOCATION: Markup("a || b")}, "read back"),
        ([ASH, "| Elm || Wood || 1 -->"], {TIME: Markup("6 <!--")}, "Ash's Time"),
        ([], {TIME: "6"}, "no such row"),
    ],
)
def test_refuses_what_it_cannot_change_safely(rows, changes, cause):
    with pytest.raises(Unreadable, match=cause):
        village(*rows).edit(changes)


def test_a_grid_takes_no_new_rows():
    with pytest.raises(Unreadable, match="grid"):
        Tracker(CHART).edit({Address("Cell", "C1", ""): "C1"})


@pytest.mark.parametrize(
    ("rows", "place", "added"),
    [
        ([], 0, "| Elm || - || 7"),
        ([ASH, "| Fir || Wood || 1"], 1, "| Elm || - || 7"),
        (["| Fir || Wood || 1", ASH], 2, "| Elm || - || 7"),
        (["|'''Ash'''||None||5"], 1, "|'''Elm'''||None||7"),
        (["| Ash    || Cabin || 5", "| Damson || Wood  || 1"], 2, "| Elm    || -     || 7"),
        (["! scope=row | [[User:Ash|Ash]]\n| Cabin\n| 5"], 1, "! scope=row | [[User:Elm|Elm]]\n| -\n| 7"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_row_comes_in_the_tables_style_and_goes_without_trace(rows, place, added, newline):
    before = Tracker(table(HEADER, *rows).replace("\n", newline), (VILLAGER,))
    after = before.edit({ELM._replace(column="Time"): "7", ELM: "Elm"})
    assert after.text == table(HEADER, *rows[:place], added, *rows[place:]).replace("\n", newline)
    assert after.edit({ELM: "Elm"}).text == after.text
    assert after.edit({ELM: None}).text == before.text


def test_a_new_row_does_not_land_within_a_broken_one():
    broken = "|Ash\n|-5\n|7"
    assert village(broken).edit({ELM: "Elm"}).text == village("| Elm || - || -", broken).text


def test_a_new_key_may_be_markup():
    assert village().edit({ELM: Markup("[[Trees|Elm]]")}).source(ELM) == "[[Trees|Elm]]"


def test_removing_a_row_keeps_a_commented_one():
    comment = "\n<!--\n|-\n| Fir || Wood || 2\n-->"
    assert village(ASH, "| Elm || Wood || 1" + comment).edit({ELM: None}).text == village(ASH + comment).text


def test_joined_tables_get_a_row_for_each_set_of_columns():
    text = table("! Villager !! Location") + table("! Villager !! Time") * 2
    edited = Tracker(text, (VILLAGER,)).edit({ELM: "Elm", ELM._replace(column="Time"): "7"})
    assert (edited.text.count("Elm"), edited.get(ELM._replace(column="Time"))) == (2, "7")
    assert edited.edit({ELM: None}).text == text


messy_trackers = trackers() | trackers(st.sampled_from(CELLS) | soup)


@given(messy_trackers, st.data(), soup)
def test_an_edit_changes_its_own_cell_and_no_other_byte(text, data, value):
    before = Tracker(text, (VILLAGER,))
    with suppress(Unreadable):
        row = data.draw(st.sampled_from(before.rows("Villager") or ["Ash"]))
        address = Address("Villager", row, data.draw(st.sampled_from(["Time", "Heat", "Items"])))
        after = before.edit({address: value})
        assert before.changed(after) <= {address}
        assert after.get(address) == tidy(value)
        old = before.source(address)
        # Some stretch no longer than the old content, with its line break, is all that was taken out.
        kept = next((n for n, (a, b) in enumerate(zip(text, after.text, strict=False)) if a != b), len(text))
        assert after.text.endswith(text[kept + len(old) + 2 :])


def readings(tracker):
    """All that can be asked of a tracker, with the refusals."""

    def answer(ask, *arguments):
        try:
            return ask(*arguments)
        except Unreadable as error:
            return error.args

    addresses = [Address("", "", label) for label in tracker.labels]
    for name in tracker.tables:
        with suppress(Unreadable):
            rows = [*tracker.rows(name), "Total", "ash"]
            addresses += [Address(name, row, column) for row in rows for column in ["", *tracker.columns(name)]]
    cells = {address: (answer(tracker.get, address), answer(tracker.source, address)) for address in addresses}
    return cells, tracker.tables, tracker.problems


LAYOUTS = [
    "{|\n! Villager !! Time\n|-\n| Ash || 5\n|-\n| Total || five\n|}",  # a number makes it a row of totals
    "{|\n! Villager !! Time !! Heat (C)\n|-\n| Ash ★ || 5 || 5\n|-\n| Elm || 5 || 6\n|}\nDay: '''5'''",
    "{|\n! Season !! Day !! Year\n|-\n| Spring || 5 || 5\n|}",  # its cells are single values too
    "{|\n! # !! Villager !! Time\n|-\n| 1 || Ash || 5\n|-\n| 2 || Elm || 6\n|}",
    "{|\n! # !! Rank !! Ship !! Time\n|-\n| 1 || first || Ash || 5\n|-\n| 2 || 2 || Elm || 6\n|}",
    "{|\n! Villager\n| Ash || Elm\n|-\n! Time\n| 5 || 6\n|}",
    "{|\n! !! A !! B\n|-\n! 1\n| x || y\n|-\n! 2\n| x || y\n|}\n{|\n! Ship !! Crew\n|-\n| Dawn || x\n|}",
]


@given(messy_trackers | st.sampled_from(LAYOUTS), st.data())
def test_an_edited_page_reads_as_it_would_afresh(text, data):
    tracker = Tracker(text, (VILLAGER,))
    for _ in range(3):
        cells = [address for address in readings(tracker)[0] if address.column]
        words = st.sampled_from(["5", "1234567", "-", "", "-5", "Ash", "a span", "A, B"])
        with suppress(Unreadable):
            tracker = tracker.edit(data.draw(st.dictionaries(st.sampled_from(cells or [TIME]), words, max_size=2)))
        assert readings(tracker) == readings(Tracker(tracker.text, (VILLAGER,)))


@given(messy_trackers, st.sampled_from(NAMES), st.booleans())
def test_a_row_comes_or_goes_alone(text, name, is_added):
    before, address = Tracker(text, (VILLAGER,)), Address("Villager", name, "")
    with suppress(Unreadable):
        after = before.edit({address: name if is_added else None})
        assert {change.row for change in before.changed(after) if change.table == "Villager"} <= {name}
        assert after.get(address) == (name if is_added else None)


@given(st.lists(soup, max_size=6).map("\n".join), st.sampled_from(["", "{|\n!", "Day:"]))
def test_any_page_can_be_surveyed(text, opening):
    tracker = Tracker(opening + text, (VILLAGER,))
    assert all(problem.endswith(".") for problem in tracker.problems)
    assert tracker.changed(Tracker(tracker.text)) == Tracker(tracker.text).changed(tracker)


THINGS = ["Axe", "Rope", "Old Lamp", "Bow and Arrow", "Net", "Key"]
DRESSES = [
    *("%s", "'''%s'''", "''%s''", "[[%s]]", "[[Tools|%s]]", "{{tag|%s|red}}", "{{item | name = %s }}", "%s ★"),
    *('<span style="color:red">%s</span>', "[[File:P1.png|20px]] %s", "%s<ref>lent, once</ref>", "%s<!-- a; b -->"),
]
UNSEEN = ["<s>Pot, Pan</s>", "[[File:P2.png|a, b]]"]
GAPS = [", ", ",", "; ", " ,  ", "<br>", "<br /> "]


@st.composite
def typed_lists(draw):
    """A list as its parts: items and separators in turn. Each item is its name, or "" if it has none, and wikitext."""
    names = draw(st.lists(st.sampled_from(THINGS), unique=True, min_size=2))
    items = [(name, draw(st.sampled_from(DRESSES)) % name) for name in names]
    for unseen in draw(st.lists(st.sampled_from(UNSEEN), unique=True)):
        items.insert(draw(st.integers(0, len(items))), ("", unseen))
    return items, draw(st.sampled_from(GAPS))


def relisted(cell, change):
    """The cell's wikitext after `change` has been made to its list of items."""
    before = village(f"| Ash || {cell} || 5")
    items = values.read_list(old := before.get(LOCATION))
    change(items)
    after = before.edit({LOCATION: values.write_list(items, like=old)})
    assert values.read_list(after.get(LOCATION)) == items
    assert after.text == village(f"| Ash || {after.source(LOCATION)} || 5").text
    return after.source(LOCATION)


@given(typed_lists(), st.data())
def test_changing_one_item_of_a_list_keeps_every_other_byte(typed, data):
    items, gap = typed
    sources = [source for _, source in items]
    cell, named = gap.join(sources), [place for place, (name, _) in enumerate(items) if name]
    place = data.draw(st.sampled_from(named))
    index, name = named.index(place), items[place][0]

    def rename(items):
        items[index] = items[index].replace(name, "Whistle")

    renamed = relisted(cell, rename)
    assert renamed.startswith(gap.join([*sources[:place], ""])) and renamed.endswith(
        gap.join(["", *sources[place + 1 :]])
    )
    assert renamed == cell.replace(name, "Whistle") or "[[Tools|" in sources[place]

    added = relisted(cell, lambda items: items.append("Whistle"))
    assert added.startswith(cell + gap) and "Whistle" in added[len(cell) :]

    removed = relisted(cell, lambda items: items.pop(index))
    if "P1" in sources[place]:
        assert removed == cell.replace(f"]] {name}", "]]")
    else:
        note = "".join(re.findall(r"<ref>.*</ref>|<!--.*-->", sources[place]))
        others = sources[:place] + sources[place + 1 :]
        assert removed == gap.join(sources[:place]) + note + gap * (0 < place < len(others)) + gap.join(others[place:])


@given(messy_trackers | st.sampled_from(LAYOUTS), st.data())
def test_a_page_like_another_reads_as_it_would_afresh(text, data):
    tracker = Tracker(text, (VILLAGER,))
    for _ in range(3):
        readings(tracker)
        old = data.draw(st.sampled_from(list(re.finditer(r"\w+|-(?!\n)", tracker.text))))
        words = data.draw(st.sampled_from(["5", "77", "-", "", "-5", "Ash", "Total", "A, B", "a || b", "idle"]))
        text = tracker.text[: old.start()] + words + tracker.text[old.end() :]
        revised, afresh = Tracker(text, (VILLAGER,), like=tracker), Tracker(text, (VILLAGER,))
        assert readings(revised) == readings(afresh)
        assert tracker.changed(revised) == Tracker(tracker.text, (VILLAGER,)).changed(afresh)
        tracker = revised


@pytest.mark.parametrize("cells", ["| Ash || 5", "|Ash||5", "| Ash\n|5", "| Ash\n| 5", "|Ash||-5"])
def test_signed_numbers_are_typed_alike_whether_or_not_the_page_was_read_afresh(cells):
    tracker = Tracker(f"{{|\n! Villager !! Time\n|-\n{cells}\n|}}")
    for value in ("-3.5", "7", "+2", "-4", "0"):
        afresh = with_changes(ParsedPage(tracker.text, (), NO_HINTS), {TIME: value})
        tracker = tracker.edit({TIME: value})
        assert (tracker.text, tracker.get(TIME)) == (afresh.text, value)
