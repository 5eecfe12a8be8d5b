"""`nomicbot rules try`: how a move would go."""

import html
from dataclasses import replace

from bot.cycle import wording
from bot.cycle.context import Cycle
from bot.desk.players import player_named
from bot.engine.dice import low_dice
from bot.engine.judge import judge
from bot.engine.moves import next_move
from bot.engine.ruling import Ruling, tracker_edits
from bot.engine.state import Message
from bot.ledger.records import Entry
from parsers.names import did_you_mean
from parsers.tracker import Unreadable


def try_move(cycle: Cycle, player: str, words: str) -> list[str]:
    """The notice that the first move in `words` would draw, as a new post."""
    state = replace(cycle.state(), reported_dice=False)
    name = player_named(player, [*state.players(), state.emperor])
    is_paused = cycle.play_resumes(cycle.now) > cycle.now
    message = Message(name, name, cycle.now, html.escape(words), "trial", is_post=True, in_hiatus=is_paused)
    # A Response is tried on the open Event that takes it, if there is one.
    messages = [message, *(replace(message, post=post, is_post=False) for post in cycle.deadlines)]
    moves = list(filter(None, (next_move(state, each) for each in messages)))
    rulings = [(move, judge(move, state, low_dice)) for move in moves]
    lines = ["A trial: nothing is changed, and the dice are dummies that show their lowest face.", ""]
    if not rulings:
        phrases = [phrase.display for phrase in state.rules.phrases]
        hint = did_you_mean(words, phrases) or " `nomicbot rules` lists the phrases."
        lines.append(f"Ignored: {wording.quoted(words)} is not a move.{hint}")
    else:
        move, ruling = next((pair for pair in rulings if pair[1].verdict == "accepted"), rulings[0])
        try:
            state.tracker.edit(tracker_edits(ruling.changes))
        except Unreadable as error:
            ruling = Ruling("held", [str(error)])
        entry = Entry("", "", "move", cycle.now, move.found.text, name, ruling=ruling)
        if ruling.verdict == "held" or ruling.secret:  # even dummy dice would show what a secret does
            reasons = " ".join(ruling.lines) or "Its outcome depends on a secret, so it is not shown."
            lines.append(f"{ruling.verdict.capitalize()}: {entry.label}.\n{reasons}")
        else:
            lines.append(wording.accepted(entry) if ruling.verdict == "accepted" else wording.rejected(entry))
        lines += ["Only the first move is tried."] if move.followers else []
    return lines + [line for problem in cycle.rulebook.house_problems() for line in ("", problem)]
