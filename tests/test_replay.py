"""`nomicbot replay` and `nomicbot demo`, as a user meets them."""

import json

import pytest

from bot.cli import main
from tests.live import nomicbot
from tests.play import CASES

HEAD = f"""
packs = ['raids']
emperor = 'Fern'
pages.Gamestate = '{CASES / "island.wiki"}'
[[case]]
title = 'Loot'
"""
RAID = "steps = [{ by = 'Ana', text = 'I raid Cy for Wood', is = 'accepted' }, { wait = '1h' }]\n"
RAID_BY_HAND = "by = 'Ana', set = { Ana = { Stockpile = '6 Wood, 4 Stone' }, Cy = { Stockpile = '1 Wood, 1 Iron' } }"


@pytest.fixture
def replay(tmp_path, capsys, monkeypatch):
    """In this process, for speed. Gives the exit status and all that was printed."""

    def run(text, *flags):
        (tmp_path / "case.toml").write_text(HEAD + text)
        monkeypatch.setattr("sys.argv", ["nomicbot", "replay", str(tmp_path / "case.toml"), *flags])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run


def test_json_has_each_steps_verdict_the_notices_and_the_pages(replay):
    status, printed = replay(f"dice = [2]\n{RAID}", "--json")
    (case,) = json.loads(printed)
    assert (status, list(case)) == (
        0,
        ["title", "passed", "verdicts", "notices", "pages", "tallies", "edits", "private"],
    )
    assert (case["title"], case["passed"], case["verdicts"]) == ("Loot", True, ["accepted", None])
    assert "DICE6" in case["notices"][0]
    assert "6 Wood, 4 Stone" in case["pages"]["Gamestate"]


def test_json_has_each_hand_edits_verdict_and_moves(replay):
    _, printed = replay(f"explain_edits = true\nsteps = [{{ wait = '1h' }}, {{ {RAID_BY_HAND} }}]", "--json")
    (case,) = json.loads(printed)
    assert case["edits"] == {"2": {"verdict": "legal", "moves": ["I raid Cy for Wood"]}}
    assert case["verdicts"] == [None, None]


@pytest.mark.parametrize(
    ("expected", "failure"),
    [("is = 'illegal'", "should be illegal, but is legal"), ("moves = []", "but is ['I raid Cy for Wood']")],
)
def test_a_failed_expectation_of_a_hand_edit_is_readable(replay, expected, failure):
    status, printed = replay(f"explain_edits = true\nsteps = [{{ {RAID_BY_HAND}, {expected} }}]")
    assert (status, failure in printed) == (1, True)


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        (RAID, "no face left"),
        (f"dice = [7]\n{RAID}", "which DICE6 does not have"),
        (f"dice = [1, 2]\n{RAID}", "never rolled: 2"),
        (f"dice = [1]\n{RAID}end = {{}}", "Ana's Stockpile should still be"),
        (f"dice = [1]\n{RAID}end.Bo = {{ Faction = false }}", "the row for Bo should be gone"),
        (f"dice = [1]\n{RAID}end.Visitor = 'None'", 'Visitor should be "None", but is "Amber King"'),
        ("dice = [1]\n" + RAID.replace("'accepted'", "'rejected'"), "should be rejected, but is accepted"),
        ("dice = [1]\n" + RAID.replace("is = 'accepted'", "says = ['Gold']"), 'a notice that says "Gold"'),
    ],
)
def test_a_failed_expectation_is_readable(replay, text, failure):
    status, printed = replay(text)
    assert status == 1
    assert failure in printed


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("stpes = []", "Did you mean steps?"),
        ("steps = [{ by = 'Ana', on = 3, text = 'Hi' }]", "step 3 is no earlier post"),
        ("steps = [{ wait = 'soon' }]", "a number and a unit"),
        ("steps = [{ text = 'Hi' }]", "needs `by`"),
        ("start.Ana = { Stokpile = '-' }", "Did you mean Stockpile?"),
        ("steps = [{ by = 'Ana', page = 'Gamestate', replace = ['nope', 'x'] }]", 'does not have the text "nope"'),
        ("steps = [{ by = 'Ana', private = { Bribe = '-2 Wood' } }]", "positive whole number"),
        ("settings.raids = { nonsense = 1 }", "not a setting"),
        (f"steps = [{{ {RAID_BY_HAND}, is = 'legal' }}]", "no `explain_edits = true`"),
        (
            f"explain_edits = true\nsteps = [{{ {RAID_BY_HAND}, is = 'accepted' }}]",
            "a hand edit is one of legal",
        ),
        ("steps = [{ by = 'Ana', text = 'Hi', is = 'legal' }]", "a message is one of accepted"),
        ("steps = [{ by = 'Ana', text = 'Hi', moves = [] }]", "belongs on a hand edit"),
        ("steps = [", "not valid TOML"),
    ],
)
def test_a_bad_case_file_names_the_cause(replay, text, complaint):
    status, printed = replay(text)
    assert status == 2
    assert complaint in printed


def test_the_demo_plays_a_fight_and_a_challenge(tmp_path):
    result = nomicbot("demo", folder=tmp_path)
    assert result.returncode == 0
    assert all(part in result.stdout for part in ("Rejected: Birch", "wins the Fight, 22 to 20", "Challenge", "96.6 *"))
    assert list(tmp_path.iterdir()) == []


def test_the_demo_suggests_the_nearest_pack():
    result = nomicbot("demo", "mnies")
    assert result.returncode == 2
    assert "Did you mean mines?" in result.stderr
