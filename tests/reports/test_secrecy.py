"""Two games that differ only in their secrets write the same things in public."""

import json
import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.audience import EMPEROR, PUBLIC, only
from bot.game.secrets import private_values
from bot.reports.explain import explain
from bot.reports.status import status_of
from bot.service.trial import try_move
from tests.play import Play, page

# By type: two values that Bob may have, then effects that read, change or trip over one but not the tracker.
TYPES = {
    "text": ("Werewolf", "Seer", ['set X to "Fool"', "set X to my Secret", "increase X's Gold by 0"]),
    "number": ("4711", "9203", ["set X to 3", "increase X by 2", "decrease X by 5000", "spend 5000 Secret"]),
    "decimal": ("47.1", "92.3", ["set X to 1.5", "increase X by 0.5", "set X to X * 2"]),
    "yes/no": ("yes", "no", ["set X to yes", "set X to no"]),
    "list": ("Dagger, Cloak", "Poison", ['add "Dagger" to X', 'remove "Poison" from X', "set X to my Items"]),
    "counts": ("37 Rubies", "52 Pearls", ['add 2 "Rubies" to X', 'remove "Pearls" from X']),
    "time": ("2031-05-06 07:08", "2033-09-10 11:12", ["set X to now"]),
}
FOR_ANY_TYPE = [
    "clear X",
    "clear every player's Secret",
    'say "It is {X}."',
    'if X is blank, say "Nothing."',
    "set Copy to X",
    "clear X; gain DICE6 Gold",
    "let value be X; gain DICE6 - DICE1 * 9 Gems",
    'let value be X; refuse "It is {value}."',
]


def house_rules(kind, effects):
    spelt = [effect.replace("X", "target's Secret") for effect in effects]
    rows = "".join(f"|-\n| I try trick{number} on {{target}} || {effect}\n" for number, effect in enumerate(spelt))
    columns = f"|-\n| Secret || secret {kind}\n|-\n| Copy || secret single {kind}\n"
    return f"{{|\n! Phrase !! Effects\n{rows}|}}\n{{|\n! Column !! Type\n{columns}|}}"


def game_with(kind, secret):
    effects = TYPES[kind][2] + FOR_ANY_TYPE
    pages = {"Gamestate": page("camp.wiki"), "House Rules": house_rules(kind, effects)}
    play = Play("house", pages=pages, dice=[1] * 20, config={"bot": {"status_page": True}})
    play.do("Bob", private={"Secret": secret})
    return play


def in_public(kind, secret, script):
    """All that anyone can read after a script of (trick, what is then asked of its ruling)."""
    log = logging.getLogger("nomicbot")
    logged, handler, level = [], logging.Handler(), log.level
    handler.emit = lambda record: logged.append(record.getMessage())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        play, trials, refs = game_with(kind, secret), [], []
        assert not play.view.rulebook.house_problems()
        for trick, verb in script:
            trials.append(try_move(play.view, "Ann", f"I try trick{trick} on Bob"))
            refs.append(play.ref(play.do("Ann", f"I try trick{trick} on Bob")))
            play.do("Stranger", f"RefBot: explain {refs[-1]}")
            play.do("Fern", f"RefBot: {verb} {refs[0]}")
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
    explained = [explain(play.view, entry) for entry in play.services.ledger.recent_entries()]
    return [*play.published(), *logged, *explained, *trials, json.dumps(status_of(play.view).as_json())]


def assert_nothing_leaks(kind, script):
    one, other, _ = TYPES[kind]
    for ours, theirs in zip(in_public(kind, one, script), in_public(kind, other, script), strict=True):
        assert ours == theirs


def tricks(kind):
    return range(len(TYPES[kind][2] + FOR_ANY_TYPE))


@pytest.mark.parametrize(("kind", "trick"), [(kind, trick) for kind in TYPES for trick in tricks(kind)])
def test_each_effect_on_each_type_and_its_undoing(kind, trick):
    assert_nothing_leaks(kind, [(trick, "undo")])


@pytest.mark.parametrize("kind", TYPES)
@settings(max_examples=6)
@given(data=st.data())
def test_effects_and_overrides_in_any_order(kind, data):
    step = st.tuples(st.sampled_from(tricks(kind)), st.sampled_from(["explain", "undo", "approve", "dismiss"]))
    assert_nothing_leaks(kind, data.draw(st.lists(step, min_size=2, max_size=4)))


def test_a_hold_does_not_show_whether_a_secret_that_it_read_has_changed():
    held_after_reading, set_to_yes = tricks("yes/no")[-1], 0
    assert_nothing_leaks("yes/no", [(held_after_reading, "explain"), (set_to_yes, "explain")])


def test_the_comparison_sees_a_value_that_is_only_hidden():
    def explained(role):
        rules = house_rules("text", [f'set X to "{role}"']).replace("secret text", "hidden text")
        play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules})
        return explain(play.view, play.entries(play.do("Ann", "I try trick0 on Bob"))[0])

    assert explained("Werewolf") != explained("Seer")


def test_the_emperor_alone_is_told_why_a_move_that_read_a_secret_is_held():
    play = game_with("text", "Werewolf")
    (entry,) = play.entries(play.do("Ann", "I try trick2 on Bob"))
    assert "too late" in play.said() and "Werewolf" not in play.said()
    assert 'no row for "Werewolf"' in "".join(explain(play.view, entry, EMPEROR))


def test_a_player_sees_only_their_own_values():
    play = game_with("text", "Werewolf")
    play.do("Cy", private={"Secret": "Seer"})
    assert private_values(play.view, only("bob")) == {"Bob": {"Secret": "Werewolf"}}
    assert list(private_values(play.view, EMPEROR)) == ["Bob", "Cy"]
    assert private_values(play.view, PUBLIC) == {}
