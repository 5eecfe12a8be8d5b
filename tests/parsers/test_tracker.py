"""Reading: every layout, and the mess that hands leave."""

import pytest

from parsers.tracker import Address, Shape, Tracker, Unreadable

VILLAGER = Shape("Villager", ("Location", "Time"))
LOCATION = Shape("Location", ("Outside", "Routes"))
HEADER = "! Villager !! Location !! Time"
ASH = "| Ash || Cabin || 5"
TIME = Address("Villager", "Ash", "Time")


def table(*rows):
    return '{| class="wikitable"\n' + "\n|-\n".join(rows) + "\n|}\n"


def village(*rows):
    return Tracker(table(HEADER, *rows), (VILLAGER,))


LAYOUTS = {
    "plain": table(HEADER, ASH),
    "plural key": table("! VILLAGERS !! Location !! time", ASH),
    "key in the middle": table("! Location !! Villager !! Notes !! Time", "| Cabin || Ash || - || 5"),
    "Player key": table("! Time !! Mood !! Player !! Location", "| 5 || glum || Ash || Cabin"),
    "any other key": table("! # !! Who !! Location !! Time", "| 1 || Ash || Cabin || 5"),
    "blank corner": table("! !! Location !! Time", ASH),
    "units and links": table("! Villager<ref>a</ref> !! [[Map|Location]]<sup>1</sup> !! Time<br>(hours)*", ASH),
    "bold headers": table("| '''Villager''' || '''Location''' || '''Time'''", ASH),
    "two-row header": table("! rowspan=2 | Villager !! colspan=2 | State", "! Location !! Time", ASH),
    "two rows, no rowspan": table("! !! colspan=2 | State", HEADER, ASH),
    "title, divider, footer": table("! colspan=3 | Folk", HEADER, "| colspan=3 | North", ASH, HEADER),
    "cell a line": table("! Villager\n! Location\n! Time", "! scope=row | [[User:Ash|Ash]]\n| Cabin\n| '''5'''"),
    "all header cells": table("! Villager || Time", "! Ash || 5"),
    "transposed": table("! Villager\n| Ash", "! Location\n| Cabin", "! Time\n| 5"),
    "transposed under headers": table("! Stat !! Ash", "! Location\n| Cabin", "! Time\n| 5"),
    "more columns": table("! Villager !! Location", "| Ash || Cabin") + table("! Villager !! Time", "| ash || 5"),
    "more columns by Name": table("! Name !! Location", "| Ash || Cabin") + table("! Name !! Time", "| Ash || 5"),
    "more rows": table(HEADER) + table(HEADER, ASH),
    "idle heading": table(HEADER, ASH) + "== Idle villagers ==\n" + table(HEADER, "| Elm || - || 1"),
    "idle caption": table("|+ Inactive\n" + HEADER, "| Ash") + table("|+ Active and idle\n" + HEADER, ASH),
    "side by side": table("|\n" + table(HEADER, ASH) + "|\n" + table("! Relic !! Holder")),
    "rows gone": table(HEADER, ASH + "\n<!--\n|-\n| Elm || - || 1\n-->", "| <s>Ash || - || 1</s>", "| || ||"),
    "row struck by style": table(HEADER, ASH + "\n|- style='text-decoration:line-through'\n| Elm || - || 1"),
    "CR": table(HEADER, ASH).replace("\n", "\r"),
    "CRLF": table(HEADER, ASH).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_reads_and_edits_alike(text):
    tracker = Tracker(text, (VILLAGER, LOCATION))
    assert (tracker.rows("villager"), tracker.get(TIME), tracker.problems) == (["Ash"], "5", [])
    assert tracker.edit({TIME: "6"}).text == text.replace("5", "6")


@pytest.mark.parametrize("shapes", [(), (LOCATION,), (Shape("Location"),), (LOCATION, VILLAGER)])
def test_a_shape_does_not_capture_a_table_for_an_ordinary_column(shapes):
    tracker = Tracker(table(HEADER, ASH) + table("! Location !! Outside", "| Cabin || no", "| Wood || yes"), shapes)
    assert tracker.tables == ["Villager", "Location"]
    assert (tracker.rows("Location"), tracker.columns("Location")) == (["Cabin", "Wood"], ["Outside"])


def test_tables_keyed_by_name_go_to_their_own_shapes():
    text = table("! Name !! Outside !! Routes", "| Cabin || no || -") + table("! Name !! Location !! Time", ASH)
    tracker = Tracker(text + table("! Name !! Price", "| Axe || 3"), (VILLAGER, LOCATION))
    assert [(name, tracker.rows(name)) for name in tracker.tables] == [
        ("Location", ["Cabin"]),
        ("Villager", ["Ash"]),
        ("Name", ["Axe"]),
    ]


def test_without_a_shape_the_key_is_the_first_real_column():
    tracker = Tracker("== Fleet ==\n" + table("|+ Ships\n! # !! Ship !! Crew", "| 1 || Tern || 4", "| 2 || Auk || 5"))
    assert (tracker.tables, tracker.rows("Ship")) == (["Ship"], ["Tern", "Auk"])
    assert tracker.titles("ship") == ["Ships", "Fleet"]


def test_a_transposed_table_needs_no_shape():
    tracker = Tracker(table("! Villager\n| Ash || Elm", "! Time\n| 5 || 6"))
    assert (tracker.rows("Villager"), tracker.get(TIME)) == (["Ash", "Elm"], "5")


def test_lower_headers_that_repeat_take_their_upper_ones():
    top = "! rowspan=2 | Ship !! colspan=2 | Hull !! colspan=2 | Sail"
    tracker = Tracker(table(top, "! Now !! Max !! Cut !! Max", "| Tern || 1 || 2 || 3 || 4"))
    assert tracker.columns("Ship") == ["Now", "Hull Max", "Cut", "Sail Max"]
    assert [tracker.get(Address("Ship", "Tern", column)) for column in ("Hull Now", "Sail Max")] == ["1", "4"]


@pytest.mark.parametrize("name", ["42", "Birch, Jr.", "O'Dell", "Salt & Pepper", "^_^", "None", "Villager"])
def test_any_name_is_a_row(name):
    tracker = village(ASH, f"| {name} || Wood || 7")
    assert tracker.get(Address("Villager", name.upper().replace("'", "’"), "")) == name
    assert tracker.get(Address("Villager", name, "Time")) == "7"


def test_an_absent_row_is_none_and_a_short_one_blank():
    assert village().get(TIME) is village().source(TIME) is None
    assert village("| Ash || Cabin").get(TIME) == ""


@pytest.mark.parametrize("row", ["| ''Elm || Wood || 1", "| <small>Elm || Wood || 1", "| Elm || <s>Wood || 1"])
def test_unclosed_markup_stays_in_its_cell(row):
    tracker = village(row, ASH)
    assert (tracker.get(Address("Villager", "Elm", "Time")), tracker.get(TIME)) == ("1", "5")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("| Elm || Wood || {{Hours|1|2}}", "holds a template"),
        ("| Elm || Wood\n|\n{{Hours|1|2}}", "holds a template"),
        ("| Elm || Wood || [[File:One.png]]", "picture"),
        ("| Elm || Wood {{!}}{{!}} 1", "pipes"),
        ("| {{User|Elm}} || Wood || 1", "name is made by a template"),
        ("| Elm || Wood || 1\n|-\n| elm || Wood || 2", "more than one row"),
        ("| Elm || Wood || || 1", "more cells"),
        ("| Fir || Wood || 2\n| Elm || Wood || 1", "more cells"),
        ("| Elm || Deep\nWood || 1", "on a line"),
        ("|Elm\n|Wood\n|-5", "put a space"),
        ("|Elm\n|+5\n|1", "put a space"),
        ("|Elm\n|<!-- was Wood -->-\n|1", "comment"),
    ],
)
def test_a_bad_row_is_refused_and_spoils_no_other(row, cause):
    tracker = village(row, ASH)
    with pytest.raises(Unreadable, match=f"Elm.*{cause}"):
        tracker.get(Address("Villager", "Elm", "Time"))
    assert tracker.edit({TIME: "6"}).text == tracker.text.replace(ASH, "| Ash || Cabin || 6")


def test_problems_name_the_row_or_line():
    assert village(ASH, ASH, "| Elm || a || b || c").problems == [
        "Ash has more than one row in the Villager table.",
        "The row at line 8, in the Villager table, cannot be read: the row has more cells than the table has headers.",
    ]


@pytest.mark.parametrize("rows", [(ASH, "{{Row|Elm}}"), (ASH + "\n{{Row|Elm}}",), ("| Elm || {{Oops", "| Fir }}")])
def test_rows_that_a_template_may_make_break_the_table(rows):
    with pytest.raises(Unreadable, match="template") as refusal:
        village(*rows).rows("Villager")
    assert village(*rows).problems == [str(refusal.value)]


@pytest.mark.parametrize("below", ["== Notes ==", table("! Relic")])
def test_an_unclosed_table_does_not_take_what_is_below_for_a_value(below):
    with pytest.raises(Unreadable, match="never closed"):
        Tracker(table(HEADER, ASH).replace("|}", below), (VILLAGER,)).get(TIME)


@pytest.mark.parametrize(
    ("address", "hint"),
    [(("Vilager", "Ash", "Time"), "Villager"), (("Villager", "Ash", "Tim"), "Time"), (("", "", "Dya"), "Day")],
)
def test_a_missing_name_gets_a_suggestion(address, hint):
    with pytest.raises(Unreadable, match=f"Did you mean {hint}"):
        Tracker("Day: '''3'''\n" + table(HEADER, ASH), (VILLAGER,)).get(Address(*address))


def test_a_page_past_a_limit_has_one_problem_and_nothing_else():
    tracker = Tracker("{|\n|}\n" * 501)
    assert (tracker.tables, tracker.labels, len(tracker.problems)) == ([], [], 1)
    with pytest.raises(Unreadable, match="more than 500 tables"):
        tracker.get(TIME)


@pytest.mark.parametrize(
    "text",
    [
        "Visitor: '''Amber King'''",
        "Visitor: '''Amber King''' (since Monday)",
        "'''Visitor:''' Amber King",
        "'''Visitor''': Amber King <!-- note -->",
        "'''Visitor: Amber King'''",
        "<b>Visitor:</b> Amber King<br>Day: 3",
        "Visitor: Amber King",
        "* [[Rules:Visits|Visitor]]: '''[[Amber King]]'''\r\n* Day: '''3'''",
        "Day: '''3''', Visitor: '''Amber King'''",
        "Visitor: see below\n\nVisitor: '''Amber King'''",
        "<s>Visitor: '''Nobody'''</s>\nVisitor: '''Amber King'''",
        "; Visitor : Amber King",
        "; Visitor\n: Amber King",
        "{{Box|Day=3|Visitor=Amber King}}",
        "{{Box\n| map = [[a|b]] {{c|Visitor=d}}\n| visitor = Amber King\n}}",
        table("! Visitor\n| Amber King", "! Day\n| 3"),
        table("! Day\n| 3\n! Visitor\n| Amber King"),
        table("! Day || 3", "! Visitor || Amber King"),
        table("| '''Visitor:''' || Amber King"),
        table("! Day !! Visitor", "| 3 || Amber King"),
        table("! Visitor !! Day", "| Amber King || 3"),
        table("! Variable !! Value", "| Day || 3", "| Visitor || Amber King"),
    ],
)
def test_single_values_read_and_edit(text):
    tracker, visitor = Tracker(text, (VILLAGER,)), Address("", "", "Visitor")
    assert "visitor" in map(str.lower, tracker.labels)
    assert tracker.get(visitor) == "Amber King"
    assert tracker.edit({visitor: "Silver Queen"}).text == text.replace("Amber King", "Silver Queen")
    for value in ("a|b}} '''c''': d", "-", "x\ny", ""):
        assert tracker.edit({visitor: value}).get(visitor) == value


def test_a_label_that_appears_twice_is_refused():
    with pytest.raises(Unreadable, match="more than once"):
        Tracker("Day: '''3'''\nDay: '''4'''").get(Address("", "", "Day"))


def test_the_only_row_of_an_expected_table_is_no_single_value():
    assert village(ASH).labels == []


CHART = table("! !! A !! B", "! 1\n| - || Mine", "! 2\n| Gull || -")


@pytest.mark.parametrize("text", [CHART, table("! !! 1 !! 2", "| A || - || Gull", "| B || Mine || -")])
def test_a_grid_is_a_table_of_cells(text):
    tracker = Tracker(text)
    assert (tracker.tables, tracker.columns("Cell")) == (["Cell"], ["Contents"])
    squares = {row: tracker.get(Address("Cell", row, "Contents")) for row in tracker.rows("Cell")}
    assert squares == {"A1": "-", "B1": "Mine", "A2": "Gull", "B2": "-"}


def test_each_grid_is_a_column_and_a_shape_takes_its_own():
    text = "== Sky ==\n" + CHART.replace("Mine", "Cloud") + "== The Sea Chart ==\n" + CHART
    shapes = (Shape("Square", ("Sea Chart",), grid=True),)
    tracker, mine = Tracker(text, shapes), Address("Square", "b1", "Sea Chart")
    assert tracker.columns("Square") == ["Sky", "Sea Chart"]
    assert tracker.edit({mine: "-"}).text == text.replace("Mine", "-")
    assert Tracker(CHART, shapes).get(mine) == "Mine"


def test_changed_tells_of_values_rows_and_cells_gone_bad():
    before = village(ASH, "| Elm || Wood || 1", "| Fir || Wood || 2")
    after = village("| '''ASH''' || [[Cabin]] || 6", "| Elm || Wood || {{Hours}}")
    cells = [("Ash", ""), ("Ash", "Time"), ("Elm", "Time"), ("Fir", ""), ("Fir", "Location"), ("Fir", "Time")]
    assert before.changed(after) == {Address("Villager", *cell) for cell in cells}
    assert before.changed(Tracker("Welcome!\n" + before.text, (VILLAGER,))) == set()
