"""A game goes on across a rename as if it had always had the new word."""

import pytest

from bot.engine.audience import EMPEROR
from bot.errors import Trouble, UsageError
from bot.game.secrets import private_values
from bot.reports.diffs import changed_lines
from bot.reports.problems import tracker_problems
from bot.reports.status import status_of
from bot.service.renaming import apply_rename, cautions, plan_rename
from bot.sites.protocols import SiteError, UnknownOutcome
from tests.play import Play, page

RULES = {"Ruleset": page("ruleset.wiki")}


def rename(game, old, new, plural=None, *, poll=True):
    game.do(wait="1m", down=True)
    saved = dict(apply_rename(game.services, plan_rename(game.services, old, new, plural)))
    if poll:
        game.poll()
    return list(saved)


def needs_nothing(game):
    status = status_of(game.view)
    return [*status.held, *status.changed_rules, *status.problems, *status.warnings] == []


def fail_saves(game, monkeypatch, failing, action):
    """Have `action` happen at the first save of that page. It is given the save."""
    save, pending = game.wiki.save, [action]

    def interrupted(title, *rest):
        if title == failing and pending:
            pending.pop()(lambda: save(title, *rest))
        return save(title, *rest)

    monkeypatch.setattr(game.wiki, "save", interrupted)


def test_an_open_event_goes_on_in_the_new_words_and_cited_numbers_are_still_followed():
    game = Play(pages=RULES)
    fight = game.fight()
    for old, new in [("Villager", "Islander"), ("Time", "Stamina"), ("Forest", "Wood"), ("Location", "Place")]:
        assert rename(game, old, new)[0] == "Gamestate"
    assert rename(game, "Fight", "Duel") == ["Ruleset"]
    assert "An Islander with at least 20 Stamina may start a Duel" in game.wiki.text("Ruleset")
    assert needs_nothing(game)
    game.do("Fern", page="Ruleset", replace=["loses 25", "loses 5"])
    game.do("Birch", "I spend 10 Stamina fighting", on=fight)
    game.do("Birch", "I yield", on=fight)
    assert (game.cell("Birch", "Stamina"), game.cell("Birch", "Place")) == ("25", "Wood")
    assert "Alder wins the Duel" in game.said()


def test_moves_on_each_side_of_a_rename_are_judged_in_their_own_words_after_downtime():
    game = Play(pages=RULES)
    before = game.do("Alder", "I travel to Forest", down=True)
    rename(game, "Forest", "Wood", poll=False)
    rename(game, "Time", "Stamina", poll=False)
    stale = game.do("Birch", "I travel to Forest", down=True)
    after = game.do("Alder", "I travel to Village Square")
    assert [game.verdict(step) for step in (before, stale, after)] == ["accepted", "rejected", "accepted"]
    assert (game.cell("Alder", "Stamina"), len(game.notices())) == ("41", 3)
    assert "Forest" not in game.wiki.text("Gamestate")
    assert needs_nothing(game)


def test_an_untrusted_rule_stays_so_and_its_held_moves_are_judged_later():
    game = Play(pages=RULES)
    game.do("Cedar", page="Ruleset", replace=["paying its", "paying half its"])
    held = game.do("Alder", "To the Forest! I travel to Forest. I travel to Cabin.")
    rename(game, "Forest", "Deep Wood")
    rename(game, "Location", "Place")
    assert game.verdict(held) == "held"
    game.do("Fern", page="Ruleset", replace=["paying half its", "paying its"])
    assert [entry.verdict for entry in game.entries(held)] == ["accepted", "accepted"]
    assert game.cell("Alder", "Time") == "42"


def test_earlier_rulings_can_still_be_undone_written_or_upheld():
    game = Play()
    done = game.ref(game.do("Alder", "I travel to Forest"))
    disputed = game.do("Birch", "I travel to Forest", down=True)
    game.do("Birch", set={"Birch": {"Time": "7"}})
    rejected = game.ref(game.do("Dunn", "I travel to Miller's Pond"))
    for old, new in [("Forest", "Wood"), ("Time", "Stamina"), ("Pond", "Lake")]:
        rename(game, old, new)
    game.do("Fern", f"RefBot: undo {done}<br>RefBot: approve {game.ref(disputed)}<br>RefBot: approve {rejected}")
    cells = [(game.cell(name, "Location"), game.cell(name, "Stamina")) for name in ("Alder", "Birch", "Dunn")]
    assert cells == [("Cabin", "50"), ("Wood", "36"), ("Miller's Lake", "30")]


def test_an_idle_row_and_the_configs_own_words_follow():
    game = Play(settings={"fights": {"square": "Forest"}}, config={"upkeep": {"defaults": {"Location": "Forest"}}})
    game.blog.players.remove("Dunn")
    game.do(wait="1m")
    rename(game, "Forest", "Wood")
    rename(game, "Location", "Place")
    game.blog.players += ["Dunn", "Elm"]
    game.do(wait="1m")
    assert (game.cell("Dunn", "Place"), game.cell("Dunn", "Time"), game.cell("Elm", "Place")) == ("Wood", "30", "Wood")
    assert "No Fight can start in Wood" in game.said(game.do("Dunn", "I pick a fight to move Elm to Cabin", post="Go"))


def test_a_table_on_another_page_follows():
    players, places = page("village.wiki").split('\n\n{| class="wikitable"\n')
    pages = {"Gamestate": players, "Map": "{|\n" + places}
    game = Play(pages=pages, config={"tables": {"Location": "Map"}})
    assert rename(game, "Location", "Place") == ["Gamestate", "Map"]
    assert game.verdict(game.do("Alder", "I travel to Forest")) == "accepted"
    assert tracker_problems(game.view) == []


def test_limits_periods_and_secrets_follow():
    game = Play("raids", dice=[1, 1], start={"Visitor": "Amber King"})
    game.do("Fern", set={"Most recent Production of Resources": "04/03/24 10:00"})
    assert game.verdict(game.do("Ana", "I raid Cy for Wood")) == "accepted"
    game.do("Ana", private={"Bribe": "2 Wood"})
    rename(game, "Wood", "Timber")
    rename(game, "Production", "Harvest")
    assert "once a Season" in game.said(game.do("Ana", "I raid Cy for Timber"))
    assert private_values(game.view, EMPEROR) == {"Ana": {"Bribe": "2 Timber"}}


def test_house_rules_keep_their_trust_and_their_limits():
    game = Play("house", dice=[2])
    game.do("Moss", "I forage")
    game.do("Oak", page="House Rules", replace=["to 5 + Berries", "to 50 + Berries"])
    assert rename(game, "Berry", "Nut") == ["Gamestate", "House Rules"]
    assert rename(game, "forage", "gather") == ["House Rules"]
    assert "once a day" in game.said(game.do("Moss", "I gather"))
    game.do("Moss", "I give 2 Nuts to Nettle")
    game.do("Nettle", "I rest")
    assert (game.cell("Nettle", "Nuts"), game.cell("Nettle", "Energy")) == ("11", "10")
    (change,) = status_of(game.view).changed_rules
    assert "I rest" in change.text


def test_players_names_are_left_alone_and_plurals_can_be_given():
    game = Play(pages={"Ruleset": "Birch Jr fells a Birch. Birches burn."})
    plan = plan_rename(game.services, "Birch", "Aspen", "Aspenfolk")
    assert plan.changes == {"Ruleset": (game.wiki.text("Ruleset"), "Birch Jr fells an Aspen. Aspenfolk burn.")}
    assert next(cautions(plan)) == "Players' names are left alone: Birch, Birch Jr."
    assert '"Cabin" is in Gamestate already' in next(cautions(plan_rename(game.services, "Forest", "Cabin", None)))


def test_a_player_named_like_a_column_keeps_their_name_while_the_column_follows():
    game = Play(pages=RULES | {"Gamestate": page("village.wiki").replace("There", "Location")})
    ref = game.ref(game.do("Location", "I travel to Forest"))
    rename(game, "Location", "Place")
    game.do("Fern", f"RefBot: undo {ref}")
    assert game.cell("Location", "Place") == "Village Square"
    assert needs_nothing(game)


def test_a_rename_that_stops_between_pages_holds_nothing_and_is_mended_by_running_it_again(monkeypatch):
    def refuse(save):
        raise SiteError("The wiki is read-only.")

    game = Play(pages=RULES)
    fail_saves(game, monkeypatch, "Ruleset", refuse)
    with pytest.raises(Trouble, match=r"Ruleset is not renamed.*run the same command again"):
        rename(game, "Location", "Place")
    game.do("Cedar", page="Ruleset", replace=["snowing", "raining"])
    assert game.verdict(game.do("Alder", "I travel to Forest")) == "accepted"
    assert "has not reached Ruleset" in status_of(game.view).warnings[0].text
    assert rename(game, "Location", "Place") == ["Ruleset"]
    assert needs_nothing(game)
    game.do("Cedar", page="Ruleset", replace=["paying its", "paying half its"])
    assert game.verdict(game.do("Alder", "I travel to Cabin")) == "held"


def test_a_hand_edit_during_the_rename_survives_and_a_lost_reply_repeats_nothing(monkeypatch):
    def lose_reply(save):
        save()
        raise UnknownOutcome("The wiki did not answer.")

    game = Play(pages=RULES)
    fail_saves(game, monkeypatch, "Ruleset", lose_reply)
    fail_saves(game, monkeypatch, "Gamestate", lambda save: game.do("Dunn", set={"Dunn": {"Time": "9"}}, down=True))
    rename(game, "Time", "Spare Time")
    assert game.cell("Dunn", "Spare Time") == "9"
    assert [len(game.bot_edits()), len(list(game.wiki.history("Ruleset", 0)))] == [1, 2]
    assert needs_nothing(game)


def test_the_stop_page_stops_a_rename():
    game = Play()
    game.do("Fern", page="User:RefBot/Stop", replace=["", "Stop"])
    with pytest.raises(Trouble, match="writes nothing"):
        rename(game, "Time", "Stamina")
    assert game.bot_edits() == []


@pytest.mark.parametrize(("old", "new"), [("Time", "a|b"), ("Time", "{{x}}"), ("", "Stamina"), ("Time", " Time")])
def test_a_bad_term_is_refused(old, new):
    with pytest.raises(UsageError):
        plan_rename(Play().services, old, new, None)


def test_the_diff_shows_words_with_a_little_around_them():
    ((line, pieces),) = changed_lines(f"Same\n{'so ' * 50}a Thug hits", f"Same\n{'so ' * 50}an Imp hits")
    assert line == 2
    assert pieces[0][1].startswith("...")
    assert pieces[1:] == [
        ("old", "a"),
        ("new", "an"),
        ("same", " "),
        ("old", "Thug"),
        ("new", "Imp"),
        ("same", " hits"),
    ]
