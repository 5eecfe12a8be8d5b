"""Moves on cells as real trackers have them: what each leaves on the page."""

import pytest

from bot.reports.problems import tracker_problems
from tests.play import Play

HELD, REJECTED = "held", "rejected"


def table(headers, *rows):
    return "\n|-\n".join([f'{{| class="wikitable"\n! {headers}', *rows]) + "\n|}\n"


def game(tracker, effects, requires="", declarations=(), phrase="I act"):
    rules = table("Phrase !! Requires !! Effects", f"| {phrase} || {requires} || {effects}")
    rules += table("Column !! Type", *declarations) if declarations else ""
    return Play("house", pages={"Gamestate": tracker, "House Rules": rules})


def after_move(column, cell, other, effects, text="I act", **keys):
    """Ann's cell after her move, or the verdict if it was not accepted. Nothing else on the page may change."""
    before, after = table(f"Player !! {column}", "| Ann || \0", f"| Bob || {other}").split("\0")
    play = game(before + cell + after, effects, **keys)
    (entry,) = play.entries(play.do("Ann", text))
    page = play.tracker.text.rstrip()
    assert page.startswith(before) and page.endswith(after.rstrip())
    return page[len(before) : -len(after.rstrip())] if entry.ruling.verdict == "accepted" else entry.ruling.verdict


@pytest.mark.parametrize(
    ("cell", "other", "effects", "expected"),
    [
        ("🔵🔵🔴", "🔴", 'remove "🔵" from Items', "🔵🔴"),
        ("🔵 🔵", "-", 'add "🔴" to Items', "🔵 🔵 🔴"),
        ("🔴", "🔵🔵", 'add "🔴" to Items', "🔴🔴"),
        ("🔴", "🔵, 🔵", 'add "🔴" to Items', "🔴, 🔴"),
        ("❄️❄️👍🏽", "-", 'remove "❄" from Items', "❄️👍🏽"),
        ("👨‍👩‍👧🇫🇷🇩🇪1️⃣", "-", 'remove "🇩🇪" from Items', "👨‍👩‍👧🇫🇷1️⃣"),
        ("'''🔵🔴'''", "-", 'remove "🔵" from Items', "'''🔴'''"),
        ("🔵🔵", "-", 'add "Rope" to Items', "🔵🔵, Rope"),
        ("Sword ★, Rope", "Net", "remove Sword from Items", "Rope"),
        ("Sword ★, Sword", "Net", "remove Sword from Items", "Sword ★"),
        ("🔥 Torch, Rope", "Net", "add Net to Items", "🔥 Torch, Rope, Net"),
        ("Rope, Lamp and Net", "Net", "remove Net from Items", "Rope, Lamp"),
        ("Rope, Lamp, and Net", "Net", "remove Lamp from Items", "Rope, and Net"),
        ("Rope, Lamp and Net", "Net", 'add "Key" to Items', "Rope, Lamp, Net and Key"),
        ("Rope and Lamp", "Lamp, Rope", "remove Rope from Items", "Lamp"),
        ("Rope / Lamp", "Lamp, Rope", 'add "Key" to Items', "Rope / Lamp / Key"),
        ("Rope/Lamp/Net", "Lamp, Rope", 'remove "Net" from Items', "Rope/Lamp"),
        ("Rope, Bow and Arrow", "Bow, Arrow", 'remove "Bow and Arrow" from Items', "Rope"),
        ("Rope, Salt and Pepper", "Net", "add Net to Items", "Rope, Salt and Pepper, Net"),
        ("Bow and Arrow, Rope", "Bow, Arrow", "spend 1 Bow", REJECTED),
        ("3 Wood and 2 Stone", "Net", "gain 1 Wood in Items", HELD),
        ("Wood x3 and Stone x2", "Wood x1", "gain 1 Wood", HELD),
        ("3 Wood/2 Stone", "-", "gain 1 Stone", "3 Wood/3 Stone"),
        ("-", "Wood x3", "gain 2 Wood", "Wood x2"),
        ("Rope", "Wood (3), Rope", "gain 2 Rope", "Rope (3)"),
        ("0 Stone,3 Wood ★", "-", "gain 1 Wood", "0 Stone,4 Wood ★"),
        ("🪵3, 🪨2", "-", 'add "🪵" to Items', "🪵4, 🪨2"),
        ("{{tag|Spade|brown}}{{tag|Lamp|gold}}", "-", "remove Spade from Items", "{{tag|Lamp|gold}}"),
        (
            "{{tag|Axe|red}}{{tag|Gold|gold}}",
            "{{tag|Net|blue}}",
            "add Net to Items",
            "{{tag|Axe|red}}{{tag|Gold|gold}}{{tag|Net|blue}}",
        ),
        ("{{tag|Axe}}, {{tag|Lamp}}", "-", 'add "a=b" to Items', "{{tag|Axe}}, {{tag|Lamp}}, {{tag|a&#61;b}}"),
        ("-", "{{item|name=Axe|color=red}}", 'add "Net" to Items', "{{item|name=Net|color=red}}"),
        ("{{tag|Axe|red}}", "-", "remove Axe from Items", "-"),
        ("{{tag|Axe|red}}", "-", 'add "Net" to Items', "{{tag|Axe|red}} {{tag|Net|red}}"),
        ("{{tag|Axe}} <s>{{tag|Pot}}</s> {{tag|Net}}", "-", "remove Net from Items", "{{tag|Axe}} <s>{{tag|Pot}}</s>"),
        ("{{tag|Axe}} <s>{{tag|Pot}}</s> {{tag|Net}}", "-", "remove Axe from Items", "<s>{{tag|Pot}}</s> {{tag|Net}}"),
        ("{{tag|Axe}} x2, Net", "-", "gain 1 Axe", "{{tag|Axe}} x3, Net"),
        ("{{pic|axe}} Axe", "Axe", "remove Axe from Items", HELD),
        ("{{strike|Axe}}, Lamp", "Axe", "remove Axe from Items", HELD),
        ("{{Wood|3}}{{Stone|2}}", "Axe", "add Axe to Items", HELD),
        ("{{item|Axe|sharp}}", "Axe", "add Axe to Items", HELD),
        ("[[File:Key.png]] Key, Lamp", "-", "remove Key from Items", "Lamp"),
        ("[[File:Key.png]] Key", "-", "remove Key from Items", "-"),
        ("[[File:Key.png]], Lamp", "-", "remove Lamp from Items", "[[File:Key.png]], -"),
        ("Axe, <s>Rope</s>, Lamp", "-", "remove Axe from Items", "<s>Rope</s>, Lamp"),
        ("Lamp, <del>Rope</del>", "Net", "add Net to Items", "Lamp, <del>Rope</del>, Net"),
        ("<s>Rope</s>", "Net", "add Net to Items", "<s>Rope</s>, Net"),
        ("'''Axe'''", "Net", "add Net to Items", "'''Axe''', Net"),
        ("'''Axe, Rope''', Lamp", "-", "remove Axe from Items", "'''Rope''', Lamp"),
        ("'''Axe, Rope''', Lamp", "-", "remove Rope from Items", "'''Axe''', Lamp"),
        ("[[File:w.png]] 3 [[Wood]], ''Rope''", "-", "gain 1 Rope", "[[File:w.png]] 3 [[Wood]], ''2 Rope''"),
        ('data-sort-value="2" | Axe, Lamp', "Net", "add Net to Items", 'data-sort-value="3" | Axe, Lamp, Net'),
    ],
)
def test_a_list_changes_by_one_item(cell, other, effects, expected):
    assert after_move("Items", cell, other, effects) == expected


@pytest.mark.parametrize(
    ("cell", "other", "expected"),
    [
        ("5 ★", "2", "7 ★"),
        ("👑 5", "2", "👑 7"),
        ("5*", "2", "7*"),
        ("5 💰", "2 💰", "7 💰"),
        ("-", "2 💰", "2 💰"),
        ("$5 †", "$2", "$7 †"),
        ("❤️❤️", "❤", "❤️❤️❤️❤️"),
        ("0", "⭐ ⭐", "⭐ ⭐"),
        ("❓", "2", HELD),
        ("{{badge|4|green}}", "2", "{{badge|6|green}}"),
        ("{{badge|Gold|4|#fc0}}", "2", "{{badge|Gold|6|#fc0}}"),
        ("{{color|red|'''4'''}}", "2", "{{color|red|'''6'''}}"),
        ("{{coins | value = 4 | size = 20px }}", "2", "{{coins | value = 6 | size = 20px }}"),
        ("-", "{{coins|2}}", "{{coins|2}}"),
        ("{{bar|4|10}}", "2", HELD),
        ("{{#expr:2+2}}", "2", HELD),
        ("[[File:Coin 16.png|16px]] 4", "2", "[[File:Coin 16.png|16px]] 6"),
        ("data-sort-value=0999 | 999", "2", "data-sort-value=1001 | 1001"),
        ("align=right data-sort-value='4' | $4", "$2", "align=right data-sort-value='6' | $6"),
        ('<span style="display:none">004</span>4', "2", '<span style="display:none">006</span>6'),
    ],
)
def test_a_number_changes_in_place(cell, other, expected):
    assert after_move("Gold", cell, other, "gain 2 Gold") == expected


@pytest.mark.parametrize(
    ("cell", "other", "expected"),
    [
        ("Red ★", "Blue", "Blue ★"),
        ("★ [[Red]]", "Blue", "★ [[Blue]]"),
        ("[[File:Flag.png]] '''Red'''", "Blue", "[[File:Flag.png]] '''Blue'''"),
        ("{{team|Red}}", "Blue", "{{team|Blue}}"),
        ("<s>Green</s> Red", "Blue", "<s>Green</s> Blue"),
        ('data-sort-value="1" | Red', 'data-sort-value="2" | Blue', 'data-sort-value="2" | Blue'),
    ],
)
def test_a_text_changes_within_its_marks(cell, other, expected):
    assert after_move("Team", cell, other, 'set Team to "Blue"', requires="Team is Red") == expected


def test_a_rule_may_ask_for_the_mark_itself():
    asking = {"requires": 'Team is "Red ★"', "effects": 'set Team to "Red"'}
    assert after_move("Team", "Red ★", "Red", **asking) == "Red"
    assert after_move("Team", "Red", "Red ★", **asking) == REJECTED


@pytest.mark.parametrize("kind", ["template whose value is argument 2", "template, second parameter"])
def test_house_rules_may_say_which_argument_is_the_value(kind):
    declared = [f"| bar || {kind}"]
    assert after_move("Gold", "{{Bar|10|4}}", "2", "gain 2 Gold", declarations=declared) == "{{Bar|10|6}}"


@pytest.mark.parametrize(
    ("effects", "text", "expected"),
    [
        ('set Page to "See https://example.org/a?b=1&c=2."', "I act on x", "See https://example.org/a?b=1&c=2."),
        ("set Page to Bob's Page", "I act on x", "https://example.org/bob"),
        ("set Page to words", 'I act on "https://example.org/spam"', "https&#58;//example.org/spam"),
    ],
)
def test_only_a_trusted_address_is_a_link(effects, text, expected):
    assert after_move("Page", "-", "https://example.org/bob", effects, text, phrase="I act on {words}") == expected


def test_a_long_text_is_not_cut_short():
    old = "word " * 300 + "end"
    assert after_move("Log", old, "none yet", 'set Log to "{Log} more"') == f"{old} more"


@pytest.mark.parametrize(
    "row",
    [
        "! Total !! 30",
        "| '''Totals:''' || '''30'''",
        "| TOTAL || 31",
        "| ''Grand total (all players)'' || {{#expr:10+20}}",
        "| Σ || 30",
        "! Average\n| 15",
        '| style="font-weight:bold" | All players || 30',
    ],
)
def test_totals_are_no_player(row):
    play = game(table("Player !! Gold", "| Ann || 10", "| Bob || 20", row), "each player gains 1 Gold")
    play.do("Ann", "I act")
    assert play.tracker.text.strip() == table("Player !! Gold", "| Ann || 11", "| Bob || 21", row).strip()


@pytest.mark.parametrize("name", ["Total Recall", "Average", "Sumo", "All Thumbs"])
def test_a_player_may_be_named_like_totals(name):
    play = game(table("Player !! Gold", "| Ann || 10", f"| {name} || 20"), "gain 1 Gold")
    play.do(name, "I act")
    assert play.cell(name, "Gold") == "21"


@pytest.mark.parametrize("typed", ["Bob ★", "👑 Bob", "[[User:Bob|Bob]]*", "'''Bob''' (⭐)", "Bob 🏳️‍🌈"])
def test_a_mark_is_no_part_of_a_players_name(typed):
    tracker = table("Player !! Gold", "| Ann || 10", f"| {typed} || 20")
    play = game(tracker, "give 3 Gold to target", phrase="I pay {target: player}")
    play.do("Ann", "I pay Bob")
    play.do("Bob", "I pay Ann. I pay Ann.")
    assert play.tracker.text.strip() == table("Player !! Gold", "| Ann || 13", f"| {typed} || 17").strip()


@pytest.mark.parametrize(
    "typed", ["{{badge|Turn|%s|green}}", "{{Turn|%s}}", "Turn: {{badge|%s|green}}", "'''Turn:''' {{badge|Turn|%s}}"]
)
def test_a_single_value_may_be_in_a_template(typed):
    play = game(f"{typed % 4}\n\n" + table("Player !! Gold", "| Ann || 1", "| Bob || 2"), "increase Turn by 1")
    play.do("Ann", "I act")
    assert play.tracker.text.startswith(f"{typed % 5}\n")


@pytest.mark.parametrize("declaration", ["| Depth || number", "| Tide || number"])
def test_a_declared_number_that_cannot_be_read_is_a_problem(declaration):
    tracker = "Tide: '''100cm'''\n" + table("Player !! Depth", "| Ann || 100cm", "| Bob || 2")
    play = game(tracker, 'say "Hello"', declarations=[declaration])
    ((problem, _),) = tracker_problems(play.view)
    assert declaration.split()[1] in problem and '"100cm"' in problem
