"""`nomicbot rules try`: how a move would go."""

import html
from dataclasses import replace

from bot.engine.audience import PUBLIC
from bot.engine.moves import Move, next_move
from bot.engine.ruling import Ruling
from bot.engine.state import Message
from bot.game.players import player_named
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.reports import wording
from bot.reports.ruling_view import shown_to
from bot.rulings.decide import Posted, try_out
from parsers.names import did_you_mean


def try_move(view: GameView, player: str, words: str) -> list[str]:
    heading = "A trial: nothing is changed, and the dice are dummies that show their lowest face."
    lines = [heading, "", *verdict_on(view, player, words, "`nomicbot rules`")]
    house = view.rulebook.house
    remarks = [*view.rulebook.house_problems(), *(house.warnings() if house else ())]
    return lines + [line for remark in remarks for line in ("", remark)]


def verdict_on(view: GameView, player: str, words: str, phrases_are_in: str) -> list[str]:
    """The notice that the first move in `words` would draw, as a new post."""
    state = view.state()
    name = player_named(player, [*state.players(), state.emperor])
    is_paused = view.in_hiatus(view.now)
    message = Message(name, name, view.now, html.escape(words), "trial", is_post=True, in_hiatus=is_paused)
    # A Response is tried on the open Event that takes it, if there is one.
    messages = [message, *(replace(message, post=post, is_post=False) for post in view.deadlines)]
    if (first := next_move(state, message)) and first.action.private:
        messages = [replace(message, post="", is_post=False, is_private=True)]
    moves = list(filter(None, (next_move(state, each) for each in messages)))
    rulings = [(move, rehearse(view, move)) for move in moves]
    if not rulings:
        phrases = [phrase.display for phrase in state.rules.phrases]
        hint = did_you_mean(words, phrases) or f" {phrases_are_in} lists the phrases."
        return [f"Ignored: {wording.quoted(words)} is not a move.{hint}"]
    move, ruling = next((pair for pair in rulings if pair[1].verdict == "accepted"), rulings[0])
    shown = shown_to(PUBLIC, Entry("", "", "move", view.now, move.found.text, name, ruling=ruling), view)
    if ruling.verdict == "held" or shown.is_withheld:  # even dummy dice would show what a secret does
        reasons = " ".join(shown.lines) or "Its outcome depends on a secret, so it is not shown."
        notice = f"{ruling.verdict.capitalize()}: {shown.label}.\n{reasons}"
    else:
        notice = wording.accepted(shown) if shown.is_legal else wording.rejected(shown)
    return [notice, "Only the first move is tried."] if move.followers else [notice]


def rehearse(view: GameView, move: Move) -> Ruling:
    """The ruling that a move would get now, with dummy dice."""
    return try_out(Posted(move), view, on=replace(view.state(), reported_dice=False))
