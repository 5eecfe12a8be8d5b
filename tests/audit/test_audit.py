"""An audit of a tracker's past, on the embedded wiki."""

import re
import sys
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from bot.audit.page import page_of
from bot.audit.request import Request, read_period, read_rules
from bot.audit.run import audit
from bot.cli.terminal import progress_bars
from bot.demo.audit import sample_audit
from bot.errors import UsageError
from tests.audit.past import Past
from tests.play import CASES, page

BOB = "| Bob || 0 || 0 || 5 ||"


def test_each_edit_is_judged_by_the_rules_of_its_time():
    past = Past()
    past.edit("Ann", "Ann || 10 || 0", "Ann || 25 || 1")
    past.edit("Fern", "gain 6 Gold", "gain 15 Gold", "House Rules")
    past.edit("Ann", "Ann || 25 || 1", "Ann || 40 || 2")
    assert past.verdicts() == ["unexplained", "legal"]
    assert past.verdicts(rules=page("camp-rules.wiki")) == ["unexplained", "unexplained"]


def test_a_period_is_inclusive_and_knows_of_the_limits_used_just_before_it():
    past = Past()
    past.edit("Bob", "0 || 5 ||", "0 || 25 ||", hours=13)
    past.edit("Bob", "0 || 25 ||", "0 || 45 ||", hours=2)
    past.edit("Bob", "0 || 45 ||", "0 || 65 ||", hours=20)
    past.edit("Bob", "0 || 65 ||", "0 || 85 ||", hours=24)
    since, until = read_period("2024-03-05", "2024-03-05")
    assert past.verdicts(since=since, until=until) == ["illegal", "legal"]
    assert past.audit(since=since + timedelta(days=99)).headline == "There are no edits to check."
    assert past.verdicts(until=since - timedelta(days=99)) == []


def test_corrections_reverts_and_strangers_are_not_flagged():
    past = Past()
    past.edit("Ann", "Ann || 10", "Ann || 99")
    past.edit("Bob", "Ann || 99", "Ann || 10")
    past.edit("Fern", "Ann || 10", "Ann || 77")
    past.edit("Cy", "Ann || 77", "Ann || 88")
    past.edit("Bobby", "0 || 5 ||", "0 || 25 ||")
    assert past.verdicts() == ["unexplained", "unchecked", "unchecked", "unexplained", "unchecked"]
    assert "so their edits are not checked: Bobby." in past.audit().notes[0]
    assert past.verdicts(admins=["cy"], names={"Bobby": "Bob"})[3:] == ["unchecked", "legal"]


def test_whoever_made_the_page_is_the_emperor_unless_they_have_a_row():
    past = Past("The Third Dynasty of Fern.\n\n" + page("camp.wiki"))
    past.edit("Fern", "Ann || 10", "Ann || 77")
    assert (past.verdicts(), past.audit().notes) == (["unchecked"], [])
    past = Past(page("camp.wiki").replace("Cy", "Fern"))
    past.edit("Fern", "Ann || 10", "Ann || 77")
    assert past.verdicts() == ["unexplained"]


def test_mistakes_in_the_rules_come_before_the_findings_that_they_may_cause():
    past = Past(rules=page("camp-rules.wiki").replace("gain 20 Energy", "gain 20 Enrgy wholly"))
    past.edit("Bob", "0 || 5 ||", "0 || 25 ||")
    text = "\n".join(past.audit().lines())
    assert text.index("I pray") < text.index("until the mistake is mended") < text.index("Unexplained: Bob")


def test_hidden_revisions_are_named_and_passed_over():
    past = Past()
    hidden = past.edit("Ann", "Ann || 10", "Ann || 99")
    past.edit("Bob", "0 || 5 ||", "0 || 25 ||")
    past.edit("Ann", "Ann || 99 || 0", "Ann || 105 || 1")
    past.wiki.hide("Gamestate", hidden)
    assert past.verdicts() == ["unchecked", "unchecked", "legal"]
    assert past.audit().notes == [f"The wiki hides revision {hidden}. No edit is checked to or from a hidden text."]


@pytest.mark.parametrize(("whole", "broken"), [("! Player", "{{row}}\n! Player"), ("{|", "{"), ("| Ann ||", "| Cy ||")])
def test_a_tracker_that_is_broken_for_a_while_is_said_to_be(whole, broken):
    past = Past()
    text = past.wiki.text("Gamestate")
    past.edit("Cy", text, text.replace(whole, broken))
    past.edit("Bob", BOB, "| Bob || 6 || 1 || 5 ||")
    past.edit("Cy", past.wiki.text("Gamestate"), text.replace(BOB, "| Bob || 6 || 1 || 5 ||"))
    past.edit("Bob", "1 || 5 ||", "1 || 25 ||")
    report = past.audit()
    assert (report.flagged, report.edits[-1].moves) == ([], ["I pray"])
    assert any(note.startswith("The tracker is broken in revisions 3, 4.") for note in report.notes), report.notes


def test_a_table_that_changes_shape_is_followed():
    past = Past()
    past.edit("Ann", "!! Team", "!! Clan")
    past.edit("Bob", "0 || 5 ||", "0 || 25 ||")
    assert past.verdicts() == ["unchecked", "legal"]
    (note,) = past.audit().notes
    assert note.endswith("at revision 3, which adds the Player table's Clan and removes the Player table's Team.")


def test_bad_flags_are_named():
    with pytest.raises(UsageError, match="--since must be a day or a time"):
        read_period("last week", None)
    with pytest.raises(UsageError, match="--until is before --since"):
        read_period("2024-03-05", "2024-03-04")
    with pytest.raises(UsageError, match="has no House Rules that can be read"):
        read_rules(CASES / "camp.wiki")
    with pytest.raises(UsageError, match="Did you mean fights"):
        Past().audit(packs=["figths"])


def test_with_no_rules_a_pack_that_suits_is_used_or_else_it_says_what_to_do():
    past = Past(page("village.wiki"), rules=None)
    past.edit("Alder", "Cabin          || 50", "Forest || 46")
    assert past.verdicts() == past.verdicts(packs=["fights"]) == ["legal"]
    assert past.audit().rules == "the fights pack"
    past = Past(rules=None)
    past.edit("Ann", "Ann || 10", "Ann || 99")
    assert past.verdicts() == ["unchecked"]
    assert "--rules" in past.audit().notes[0]


def test_the_page_is_self_contained_and_players_text_stays_text():
    past, tag = Past(), "<img src=x onerror=alert(1)>"
    past.edit("Ann", "Ann || 10", f"Ann || &lt;{tag[1:]}", summary=f"</q><script>{tag}")
    past.edit("Fern", "| Cy ||", "| &lt;/title>&lt;script> ||")
    past.edit("Bob", BOB, "| Bob || 40 || 1 || 5 ||")
    soup = BeautifulSoup(page_of(past.audit()), "lxml")
    assert not soup.select("script, img, link, [src]")
    assert soup.select_one(".finding q").text == f"</q><script>{tag}"
    assert tag in soup.select_one(".finding table").text
    charts = {figure.h3.text: [key.text for key in figure.select("li")] for figure in soup.select("figure")}
    assert list(charts) == ["Gold", "Gems", "Energy"]
    assert charts["Gold"] == ["Bob 40", "</title><script> 25", "Ann –", "Cy –"]


def test_the_demo_finds_its_three_slips():
    _, report = sample_audit()
    assert [(edit.user, edit.verdict) for edit in report.flagged] == [
        ("Ada", "illegal"),
        ("Cleo", "unexplained"),
        ("Ada", "illegal"),
    ]
    assert (report.counts["legal"], report.notes) == (15, [])


def test_a_terminal_is_shown_how_far_the_audit_has_got(capsys, monkeypatch):
    past = Past()
    past.edit("Ann", "Ann || 10", "Ann || 99")

    def shown(is_terminal):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
        with progress_bars(least=1) as progress:
            audit(past.wiki, "Gamestate", Request(), progress)
        return capsys.readouterr().err

    assert shown(is_terminal=False) == ""
    assert re.search("Reading Gamestate.*100%.*\n.*Checking edits.*100%", shown(is_terminal=True))
