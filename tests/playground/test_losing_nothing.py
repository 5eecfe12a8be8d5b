"""No button, second click or forgotten tab loses what was typed or played."""

import pytest

from tests.playground.user import User, words

RULES, TRACKER = "typed:page:House Rules", "typed:page:Gamestate"


@pytest.fixture
def user():
    user = User("house")
    user.say("Moss", "I forage")
    return user


@pytest.mark.parametrize(
    "label",
    ["Nettle", "+ 1 hour", "Wait", "Take back", "Edit Oak's Energy", "Write a new", "Turn it off", "Choose a game"],
)
def test_every_button_keeps_what_is_typed(user, label):
    typed = {"text": "\nUnsent", RULES: "My rules", TRACKER: "My tracker"}
    user.press(label, **typed)
    user.open("/")
    user.press("+ 1 day")
    assert {name: user.typed(name) for name in typed} == typed
    assert user.texts("details[open] h2") == ["House Rules not saved", "The tracker's wikitext not saved"]


@pytest.mark.parametrize(("label", "sent"), [("Save House", RULES), ("Save Game", TRACKER), ("Comment", "text")])
def test_sending_one_box_keeps_the_others(user, label, sent):
    typed = {name: user.typed(name) + "\nMore" for name in ("text", RULES, TRACKER)} | {"span": "9h"}
    user.press(label, **typed)
    assert len(user.steps) == 2 and "More" in str(user.steps[-1])
    assert all(user.typed(name) == text for name, text in typed.items() if name != sent)


def test_an_untouched_editor_follows_the_game_and_a_draft_can_be_discarded(user):
    user.say("Moss", "I give 1 Berries to Nettle")
    assert "Nettle || Forest || 1 || 10" in user.typed(TRACKER)
    user.press("Oak", **{TRACKER: "Scribble"})
    user.press("Discard")
    assert user.typed(TRACKER) == user.visit.game.page_text("Gamestate")


def test_a_cell_stays_open_while_it_has_an_unsaved_value(user):
    user.press("Edit Oak's Energy")
    user.press("+ 1 hour", value="12")
    user.press("Edit Moss's Energy")
    assert "Save or cancel" in user.error and user.focused["value"] == "12"
    user.press("Cancel")
    assert not user.page.select("#value")


def test_an_example_replaces_only_the_last_example():
    user = User()
    user.press("I pick a fight", title="My title", text="Take that!")
    assert (user.typed("title"), user.typed("text")) == (
        "My title",
        "Take that!\nI pick a fight to move Birch to Forest",
    )
    user.press("I travel")
    assert user.typed("text").startswith("Take that!\nI travel") and "fight" not in user.typed("text")
    user = User("votes")
    user.press("Proposal: Hats", title="Caps")
    assert user.typed("title") == "Proposal: Caps"


@pytest.mark.parametrize(
    ("label", "typed", "count"),
    [
        ("Comment", {"text": "I rest"}, 3),
        ("Comment", {"thread": "new", "title": "Hello"}, 3),
        ("Save House", {RULES: "None"}, 3),
        ("+ 1 day", {}, 3),
        ("Take back", {}, 1),
    ],
)
def test_a_form_that_is_sent_twice_counts_once(user, label, typed, count):
    user.say("Oak", "Morning")
    for click in (user.other_tab(), user):
        click.press(label, **typed)
    assert len(user.steps) == count and not user.error


def test_a_step_is_named_taken_back_and_put_back_with_its_rolls(user):
    user.edit("House Rules", lambda text: text.replace("DICE6", "DICE100000"))
    user.say("Oak", "Hello")
    user.press("+ 1 day")
    user.say("Moss", "I forage")
    saved = user.save_and_replay()
    assert user.texts(".last-step") == ['Last step: Moss\'s comment "I forage"']
    for name in ['Moss\'s comment "I forage"', "a wait of 1d", 'Oak\'s comment "Hello"', "Fern's edit of House Rules"]:
        user.press("Take back")
        assert user.note == f"Taken back: {name}."
    for _ in range(4):
        user.press("Put it back")
    assert user.save_and_replay() == saved
    user.press("Take back")
    user.say("Oak", "Something else")
    assert "Put it back" in user.texts("button[disabled]")


def test_an_old_tab_takes_back_no_step_that_it_has_not_shown(user):
    old = user.other_tab()
    user.say("Oak", "Hello")
    old.press("Take back")
    assert "Play has gone on" in old.error and len(user.steps) == 2


def test_an_old_tabs_cell_is_saved_only_after_a_warning(user):
    user.press("Edit Nettle's Berries")
    old = user.other_tab()
    user.say("Moss", "I give 2 Berries to Nettle")
    old.press("Save", value="20")
    assert 'Nettle\'s Berries has changed to "11"' in old.error and len(user.steps) == 2
    old.press("Save")
    assert old.texts(".changed") == ["Edit Nettle's Berries: 20 changed from 11"]


def test_an_old_tabs_wikitext_is_saved_only_after_a_warning_even_if_a_step_was_swapped(user):
    old = user.other_tab()
    user.press("Take back")
    user.say("Moss", "I give 2 Berries to Nettle")
    old.edit("Gamestate", lambda text: text + "\nA note")
    assert "has changed since" in old.error and len(user.steps) == 1
    old.press("Save Gamestate")
    assert user.visit.game.page_text("Gamestate").endswith("\nA note")


def test_a_tab_of_another_game_does_nothing_and_the_last_game_can_be_returned_to(user):
    old = user.other_tab()
    user.press("Choose a game")
    user.press("fights")
    old.edit("House Rules", lambda _: "My rules")
    assert "another game" in old.error and not user.steps
    assert old.typed(RULES) == "My rules"
    user.press("Choose a game")
    user.press("Return to House Rules")
    assert [step.text for step in user.steps] == ["I forage"]


def test_a_form_from_before_a_restart_is_told_so_and_given_its_text_back(user):
    form = {"token": user.page.select_one("[name=token]")["value"], "text": "Long <thoughts>", RULES: "My rules"}
    page = User().client.post("/say", data=form).text
    assert "started again" in page and "as it was" not in page
    assert "Long &lt;thoughts&gt;" in page and "My rules" in page


@pytest.mark.parametrize("title", ["House Rules", "Main Page"])
def test_a_redirect_can_be_saved_back(title):
    user = User("house" if title == "House Rules" else "challenges")
    text = user.typed(f"typed:page:{title}")
    user.edit(title, lambda _: "#REDIRECT [[Elsewhere]]")
    assert user.typed(f"typed:page:{title}") == "#REDIRECT [[Elsewhere]]"
    user.edit(title, lambda _: text)
    assert user.visit.game.page_text(title) == text and len(user.save_and_replay()["steps"]) == 2


def test_a_cells_editor_says_who_signs_and_no_change_is_no_step():
    user = User("raids")
    user.edit("Gamestate", lambda text: text.replace("|| - || Quarry", "|| || Quarry"))
    for cell, value in [
        ("Visitor", "Amber King"),
        ("Cy's Alliances", ""),
        ("Cy's Alliances", "-"),
        ("Cy's Faction", " Silver"),
    ]:
        user.set_cell(cell, value)
        assert "Nothing has changed" in user.note and len(user.steps) == 1
    user.press("Edit Cy's Faction")
    signer = user.page.select_one("#value-by")
    assert words(signer.select_one("[selected]")) == "Ana"
    user.press("Save", value="Amber", **{signer["name"]: "Fern"})
    assert user.note == "Fern changed Cy's Faction." and user.steps[-1].by == "Fern"


def test_an_unreadable_cell_says_why_and_opens_its_wikitext(user):
    user.edit("Gamestate", lambda text: text.replace("| Oak || Burrow", "| Oak || [[File:Burrow.png]]"))
    user.press("Edit Oak's Location: unreadable")
    assert "Oak's Location" in user.error and "only a picture" in user.error
    assert (user.focused["name"], user.focused["data-find"]) == (TRACKER, "Oak")
