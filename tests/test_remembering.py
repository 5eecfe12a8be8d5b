"""What one poll keeps for the next never stands in for what the ledger now has."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace

from bot.engine.ruling import Change
from bot.game.orders import MODE, ChosenMode
from bot.ledger.facts import Fact, WorkingFacts
from bot.ledger.ledger import Ledger
from parsers.blog.messages import DECLARATION
from parsers.phrases.finding import Phrase, find_moves
from parsers.phrases.slots import NameSlot
from parsers.tracker import Address
from tests.play import Play

NAMES = Fact("names", list[str])
CELL = Address("@Vault", "Alder", "Gems")


def write(ledger, text):
    ledger.put(NAMES, [text])
    ledger.cells.apply([Change(CELL, None, text)])


def read(ledger):
    return ledger.get(NAMES), ledger.cells.get(CELL)


def test_a_turn_sees_its_own_writes_and_not_those_rolled_back():
    ledger = Ledger()
    with ledger.in_turn():
        assert read(ledger) == (None, None)
        write(ledger, "a")
        ledger.commit()
        assert read(ledger) == (["a"], "a")
        write(ledger, "b")
        assert read(ledger) == (["b"], "b")
        ledger.roll_back()
        assert read(ledger) == (["a"], "a")


def test_what_another_process_writes_between_turns_is_seen(tmp_path):
    with closing(Ledger(tmp_path / "ledger")) as mine, closing(Ledger(tmp_path / "ledger")) as other:
        for text in "ab":
            write(other, text)
            other.commit()
            assert read(mine) == ([text], text)
            with mine.in_turn():
                assert read(mine) == ([text], text)


def test_nothing_is_kept_from_a_turn_that_failed():
    ledger = Ledger()
    with suppress(sqlite3.OperationalError), ledger.in_turn():
        write(ledger, "a")
        read(ledger)
        ledger._database.rollback()  # as SQLite does by itself when the disk is full
        raise sqlite3.OperationalError
    with ledger.in_turn():
        assert read(ledger) == (None, None)


def test_a_fact_that_was_changed_and_never_committed_is_read_again():
    ledger = Ledger()
    write(ledger, "a")
    facts = WorkingFacts(ledger)
    names = facts.get(NAMES)
    assert facts.renewed(ledger).get(NAMES) is names
    names.append("b")
    facts.put(NAMES, names)
    assert facts.renewed(ledger).get(NAMES) == ["a"]


def test_a_poll_heeds_a_fact_written_since_the_last():
    play = Play()
    play.services.ledger.put(MODE, ChosenMode("advise", "referee"))
    play.services.ledger.commit()
    assert play.poll().config.game.mode == "advise"


def test_a_post_that_changes_its_category_leaves_one_list_and_joins_another():
    play = Play()
    proposal = play.do("Alder", "Let us.", post="Proposal: Rest")
    post, ledger = play.posts[proposal], play.services.ledger
    record = ledger.thread(post)

    def listed():
        return [len(ledger.threads(category=each)) for each in (record.post.category, DECLARATION)]

    with ledger.in_turn():
        assert listed() == [1, 0]
        ledger.put_thread(replace(record, post=replace(record.post, title="Declaration of Victory: Mine")))
        assert (listed(), ledger.category(post)) == ([0, 1], DECLARATION)


def test_the_same_words_are_read_again_once_a_slot_has_other_names():
    phrases = [Phrase("I greet {player}")]
    before, after = NameSlot("Villager", ["Alder"]), NameSlot("Villager", ["Alder", "Birch"])

    def greeted(slot):
        return find_moves("I greet Birch", phrases, lambda index, name: slot)[0].values.get("player")

    assert [greeted(slot) for slot in (before, after, after, before)] == [None, "Birch", "Birch", None]


def test_a_command_among_a_backlog_of_votes_is_obeyed():
    play = Play()
    move = play.do("Alder", "I travel to Forest.")
    play.do("Fern", "Good morning.")
    proposal = play.do("Alder", "Let us.", post="Proposal: Rest", down=True)
    play.do("Alder", "FOR", on=proposal, down=True)
    play.do("Fern", f"refbot: undo {play.ref(move)}", on=proposal, down=True)
    play.do("Fern", "FOR", on=proposal)
    assert play.entries(move)[0].stage == "undone"
    assert len(play.services.ledger.comments(play.posts[proposal])) == 3


def test_an_idle_run_loads_nothing_that_only_judging_or_other_commands_need():
    program = "import sys, bot.cli, bot.service.running; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    heavy = {"typer", "lark", "bs4", "mwclient", "parsers.tracker.reading", "parsers.phrases.finding", "bot.rulings"}
    assert "bot.service.poll" in loaded
    assert not heavy & set(loaded)
