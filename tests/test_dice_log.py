import hashlib
import hmac
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dice.chain import CHAIN_DAYS, KeyChain, face
from bot.dice.log import LoggedRoll, extend_log, read_entry
from bot.dice.verify import verify_text
from bot.service.dice import verify_page
from bot.sites.embedded.memory import Clock, MemoryWiki
from bot.sites.protocols import Missing

TITLE = "User:RefBot/Dice/Quiet Village"
START = datetime(2024, 3, 4, 9, tzinfo=UTC)
CHAIN = KeyChain(b"example", START.date())
OTHER_CHAIN = KeyChain(b"another", START.date())


def day(number: int) -> date:
    return START.date() + timedelta(days=number)


def roll(
    on: int, ref: str, position: int = 1, sides: int = 6, options: tuple[str, ...] = (), chain: KeyChain = CHAIN
) -> LoggedRoll:
    result = face(chain.key(day(on)), ref, position, sides)
    return LoggedRoll(day(on), ref, position, sides, result, options, "Alder", START + timedelta(days=on, hours=1))


ROLLS = [roll(1, "K7F2QD"), roll(1, "K7F2QD", 2, 3, ("Wood", "Stone", "Rum")), roll(3, "B4X9TT", sides=20)]
OPENING = extend_log(None, CHAIN, [], None)
LOG = extend_log(OPENING, CHAIN, ROLLS, day(5))


def wiki_with(*texts: str) -> MemoryWiki:
    """A wiki on which the bot saved these texts, ten days apart."""
    wiki = MemoryWiki(Clock(START))
    for text in texts:
        wiki.edit(TITLE, text, wiki.user)
        wiki.clock.advance(timedelta(days=10))
    return wiki


def only(findings: list[str]) -> str:
    (finding,) = findings
    return finding


def documented_face(key: bytes, ref: str, position: int, sides: int) -> int:
    """The four steps of docs/dice.md, using none of the bot's code."""
    attempt = 0
    while True:
        n = int(hmac.new(key, f"{ref}:{position}:{sides}:{attempt}".encode(), hashlib.sha256).hexdigest(), 16)
        if n < 2**256 - (2**256 % sides):
            return n % sides + 1
        attempt += 1


# A die of just over 2**255 sides is drawn again half the time.
@settings(derandomize=True, deadline=None)
@given(st.binary(min_size=32, max_size=32), st.text(), st.integers(1, 99), st.integers(1, 999) | st.just(2**255 + 1))
def test_faces_follow_the_documented_method(key: bytes, ref: str, position: int, sides: int) -> None:
    assert face(key, ref, position, sides) == documented_face(key, ref, position, sides)


def test_the_worked_example_is_right_and_is_what_the_bot_writes() -> None:
    doc = (Path(__file__).parent.parent / "docs/dice.md").read_text(encoding="utf-8")
    example = doc.split("```wikitext\n")[1].split("\n```")[0]
    assert extend_log(None, CHAIN, ROLLS[:2], day(1)).endswith("\n\n" + example)

    commitment, key = map(bytes.fromhex, re.findall("<code>(.*?)</code>", example))
    day_before = hashlib.sha256(key).digest()
    assert hashlib.sha256(day_before).digest() == commitment
    assert re.findall(r"\| `(\S+)` \|$", doc, re.MULTILINE) == [
        day_before.hex(),
        commitment.hex(),
        "K7F2QD:1:6:0",
        hmac.new(key, b"K7F2QD:1:6:0", hashlib.sha256).hexdigest(),
        str(documented_face(key, "K7F2QD", 1, 6)),
    ]


@pytest.mark.parametrize(("sides", "one_in_a_thousand"), [(2, 10.8), (6, 20.5), (20, 43.8)])
def test_faces_are_uniform(sides: int, one_in_a_thousand: float) -> None:
    seen = Counter(face(CHAIN.key(day(on)), f"R{move}", 1, sides) for on in range(60) for move in range(100))
    expected = seen.total() / sides
    assert sorted(seen) == list(range(1, sides + 1))
    assert sum((times - expected) ** 2 / expected for times in seen.values()) < one_in_a_thousand  # chi-squared


def test_the_chain_has_ends_and_hides_its_seed() -> None:
    assert CHAIN.key(day(CHAIN_DAYS - 1)) == hashlib.sha256(b"example").digest()
    assert "example" not in repr(CHAIN)
    for outside in (-1, CHAIN_DAYS):
        with pytest.raises(ValueError, match="runs from 2024-03-04 to 2074"):
            CHAIN.key(day(outside))


def test_impossible_dice_are_refused() -> None:
    with pytest.raises(ValueError, match="0 sides"):
        face(CHAIN.key(day(0)), "K7F2QD", 1, 0)
    with pytest.raises(ValueError, match="not a possible roll"):
        replace(ROLLS[0], face=7)


def test_an_honest_log_passes() -> None:
    report = verify_page(wiki_with(OPENING, LOG, extend_log(LOG, CHAIN, [roll(6, "C2M8WW")], day(5))), TITLE)
    assert report.summary() == "The dice log passes the check. Rolls checked: 3. Waiting for their day's key: 1."


def test_keys_are_revealed_for_days_with_rolls_and_for_the_newest_day() -> None:
    assert re.findall(r"(\S+) '''key", LOG) == ["2024-03-05", "2024-03-07", "2024-03-09"]
    assert extend_log(None, CHAIN, [], day(-1)) == OPENING
    assert extend_log(LOG, CHAIN, [], day(400)).count("\n") == LOG.count("\n") + 1


def test_a_reference_and_position_may_recur_with_another_die_or_day() -> None:
    rolls = [roll(1, "K7F2QD"), roll(1, "K7F2QD", sides=8), roll(2, "K7F2QD"), replace(roll(1, "K7F2QD"), who="Birch")]
    report = verify_text(extend_log(None, CHAIN, rolls, day(2)))
    assert (report.problems, report.checked) == ([], 3)


NAMES = st.text() | st.sampled_from(["[[A]], {{B}}", "~~~~", "'''", "<b>&#44;", "A (by B)", "e\u0301\n* x", " "])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), NAMES, st.lists(NAMES, max_size=3), st.booleans()), max_size=6))
def test_any_game_only_appends_is_idempotent_and_verifies(moves: list[tuple[int, str, list[str], bool]]) -> None:
    wiki, today, rolls = wiki_with(OPENING), 0, []
    for number, (wait, who, options, bot_is_up) in enumerate(moves):
        today += wait
        rolls.append(replace(roll(today, f"R{number}", 1, len(options) or 6, tuple(options)), who=who))
        assert read_entry(rolls[-1].line) == rolls[-1]
        assert not re.search(r"[][{}<>|~\n]", rolls[-1].line)
        if bot_is_up:
            wiki.edit(TITLE, extend_log(wiki.text(TITLE), CHAIN, rolls, day(today - 1)), wiki.user)
            assert extend_log(wiki.text(TITLE), CHAIN, rolls, day(today - 1)) == wiki.text(TITLE)
    wiki.edit(TITLE, extend_log(wiki.text(TITLE) + "\n", CHAIN, rolls, day(today)), wiki.user)
    report = verify_page(wiki, TITLE)
    assert (report.problems, report.checked, report.waiting) == ([], len(rolls), 0)


def one_digit_changes() -> Iterator[tuple[str, str]]:
    """Each line of the log with one digit changed, and the whole log with that line in it."""
    for line in filter(read_entry, LOG.split("\n")):
        for digit in re.finditer(r"\d|[a-f](?=[0-9a-f]*</code>)", line):
            for other in "0123456789".replace(digit[0], ""):
                changed = line[: digit.start()] + other + line[digit.end() :]
                yield changed, LOG.replace(line, changed)


def test_every_change_of_one_digit_is_caught() -> None:
    need_history = 0
    for line, text in one_digit_changes():
        if verify_text(text).problems:
            continue
        # The text alone can pass only if the line is still a true roll of a day that had one.
        entry = read_entry(line)
        assert isinstance(entry, LoggedRoll), line
        assert entry.day in (day(1), day(3)), line
        assert entry.face == documented_face(CHAIN.key(entry.day), entry.ref, entry.position, entry.sides), line
        assert "changed or removed" in only(verify_page(wiki_with(OPENING, LOG, text), TITLE).problems)
        need_history += 1
    assert need_history


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("DICE6 = '''6'''", "DICE6 = '''5'''", "roll 1 of K7F2QD shows 5, but the key for 2024-03-05 gives 6"),
        ("DICE6 = '''6'''", "DICE6 = '''06'''", "not a valid entry"),
        ("'''Rum''' from", "'''Wood''' from", "not a valid entry"),
        ("* 2024-03-07 B4X9TT", "2024-03-07 B4X9TT", "not a valid entry"),
        ("(by Alder)", "(by &#99999999999999999999;)", "not a valid entry"),
        ("version 1", "version 2", "no commitment"),
        (ROLLS[2].line, "", "counts 1 rolls on 2024-03-07, but 0"),
        (LOG, "", "not a dice log"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mangled_log_fails(old: str, new: str, problem: str) -> None:
    summary = verify_text(LOG.replace(old, new)).summary()
    assert problem in summary
    assert "FAILS" in summary


@pytest.mark.parametrize("on", [1, 4])
def test_a_roll_under_a_key_that_was_already_public_is_a_problem(on: int) -> None:
    late = extend_log(LOG, CHAIN, [roll(on, "C2M8WW")], None)
    assert "after that day's key was public" in only(verify_page(wiki_with(OPENING, LOG, late), TITLE).problems)


def test_only_the_history_catches_a_consistent_forgery() -> None:
    forged = extend_log(None, OTHER_CHAIN, [roll(1, "K7F2QD", chain=OTHER_CHAIN)], day(5))
    assert not verify_text(forged).problems
    wiki = wiki_with(LOG, forged)
    assert "Revision 2 by RefBot" in only(verify_page(wiki, TITLE).problems)
    wiki.hide(TITLE, 1)
    assert "is hidden" in only(verify_page(wiki, TITLE).problems)


def test_a_lost_ledger_starts_a_new_chain_and_a_restored_one_resumes_the_old() -> None:
    second = extend_log(LOG, OTHER_CHAIN, [roll(5, "C2M8WW", chain=OTHER_CHAIN)], day(5))
    third = extend_log(second, CHAIN, [*ROLLS, roll(6, "D3N7VV")], day(6))
    assert second.startswith(LOG) and third.startswith(second)
    assert extend_log(third, CHAIN, ROLLS, day(6)) == third
    report = verify_text(third)
    assert (report.problems, report.checked) == ([], 5)
    assert "new chain" in only(report.warnings)


def test_a_move_older_than_the_commitment_is_a_warning() -> None:
    early = [replace(each, posted=START - timedelta(seconds=1)) for each in ROLLS[:2]]
    report = verify_page(wiki_with(extend_log(None, CHAIN, early, None)), TITLE)
    assert not report.problems
    assert "K7F2QD was posted before the commitment" in only(report.warnings)


def test_a_key_revealed_on_its_own_day_is_a_warning() -> None:
    report = verify_page(wiki_with(extend_log(None, CHAIN, [], day(0))), TITLE)
    assert "before that day was over" in only(report.warnings)


def test_lines_added_by_someone_else_are_a_warning() -> None:
    wiki = wiki_with(OPENING)
    wiki.edit(TITLE, LOG, "Birch")
    assert "by Birch" in only(verify_page(wiki, TITLE).warnings)


def test_a_missing_page_is_not_a_pass() -> None:
    with pytest.raises(Missing):
        verify_page(wiki_with(), TITLE)
