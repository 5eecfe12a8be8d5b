"""The referee: a move, a deadline or a happening, a state and dice in; a ruling out."""

import html
from dataclasses import replace
from functools import partial

from bot.engine.dice import Dice, low_dice, reported_dice
from bot.engine.game import Game
from bot.engine.hidden import IDLE, OPEN
from bot.engine.limits import gap_for, use_limit
from bot.engine.moves import Move, next_move, slot_value
from bot.engine.news import News
from bot.engine.pack import Action
from bot.engine.performance import Performance, perform
from bot.engine.rows import Event, Row
from bot.engine.ruling import Rejected, Ruling
from bot.engine.state import Message, State, when
from bot.engine.timers import Timer
from bot.engine.triggers import Happening
from parsers.names import fold
from parsers.tracker import Address, Unreadable


def judge(
    move: Move,
    state: State,
    dice: Dice,
    *,
    approved: bool = False,
    waive: bool = False,
    alone: bool = False,
    rehearsed: bool = True,
) -> Ruling:
    """Rule on a move, and unless it is `alone` on all that it sets off.

    One that is `approved` is not held for a changed rule; `waive` sets failed conditions aside.
    """
    performance = Performance(
        move.action.pack,
        partial(_play, move=move),
        move.message,
        approved=approved,
        waive=waive,
        alone=alone,
        rehearsed=rehearsed,
    )
    ruling = _judge(move, performance, state, dice)
    if ruling.verdict == "rejected":
        ruling.suggestions = [phrase for phrase in ruling.suggestions if _would_work(phrase, move, state)][:1]
    return ruling


def _judge(move: Move, performance: Performance, state: State, dice: Dice) -> Ruling:
    action, found, message = move.action, move.found, move.message
    if message.in_hiatus and not performance.waive:
        return Ruling("rejected", ["The game is in Hiatus. Make the move again when it is over."])
    if not performance.approved and (doubts := state.rules.doubts(action)):
        return Ruling("held", doubts)
    if move.obstacle:
        return Ruling("held", [move.obstacle])
    if found.problem:
        return Ruling("rejected", [found.problem], suggestions=[found.correction] if found.correction else [])
    if not state.reported_dice or message.is_private:
        ruling = perform(performance, replace(state, reported_dice=False) if state.reported_dice else state, dice)
        if found.faces and ruling.verdict == "accepted":
            ruling.lines.append("The roll given in the message is not used: the bot rolls the dice in this game.")
        return ruling
    # The player has seen the faces already, so a rehearsal only spares them rolling for a move that cannot be made.
    ruling = perform(
        replace(performance, rehearsed=performance.rehearsed and not found.faces),
        state,
        reported_dice(found.faces, dice),
    )
    used = sum(not roll.die.secret for roll in ruling.rolls)
    if ruling.verdict == "accepted" and used < len(found.faces) and not ruling.secret:
        return Ruling("rejected", [f"This move takes {used} of the {len(found.faces)} rolls reported."])
    ruling.reported = True
    return ruling


def judge_timer(timer: Timer, state: State, dice: Dice, *, approved: bool = False) -> Ruling:
    """End the Event whose time is up."""
    post = timer.post
    name = state.hidden.get(Address(OPEN, post, "kind")) or ""
    if not (opener := state.rules.opener(name)):
        return Ruling("held", [f"No pack in the config knows what a {name} is."])
    action, kind = opener
    if not approved and (doubts := state.rules.doubts(action)):
        return Ruling("held", doubts)

    def play(game: Game) -> None:
        event = kind(game._draft, post)
        _require_parties(game, event)
        game.say(f"The {name}'s time is up.")
        game.end(event)

    message = Message("", None, state.now, "", post)
    ruling = perform(Performance(action.pack, play, message, approved=approved), state, dice)
    if ruling.verdict == "rejected":  # nobody made a move, so there is nobody to try again
        ruling.verdict = "held"
    return ruling


def judge_happening(happening: Happening, state: State, dice: Dice, *, approved: bool = False) -> Ruling:
    """Run the rules that it sets off. It is rejected if one of them forbids it."""
    performance = Performance(approved=approved, happening=happening)
    return perform(performance, replace(state, reported_dice=False), dice)


def _would_work(phrase: str, move: Move, state: State) -> bool:
    other = next_move(state, replace(move.message, html=html.escape(phrase)))
    trial = replace(state, reported_dice=False)
    if other is None:
        return False
    performance = Performance(other.action.pack, partial(_play, move=other), other.message)
    return _judge(other, performance, trial, low_dice).verdict == "accepted"


def _play(game: Game, move: Move) -> None:
    draft, action, message = game._draft, move.action, move.message
    actor = _actor(game, action, message)
    event = [_open_event(game, action.on, message)] if action.on else []
    if action.starts and not message.is_post:
        what = f"A {action.starts._key} is" if issubclass(action.starts, Event) else "This move is"
        raise Rejected(f"{what} a post: say this in the body of a new post, not in a comment.")
    if limit := draft.state.rules.limit(action):
        use_limit(draft, limit, str(actor), action.name, message.time, gap_for(limit, game))
    slots = dict.fromkeys(action.slots) | {
        name: slot_value(draft, action.slots[name], value) if name in action.slots else value
        for name, value in move.found.values.items()
    }
    action.run(game, actor, *event, **slots)
    draft.news.insert(0, News("move", str(actor), (action.name,)))


def _actor(game: Game, action: Action, message: Message) -> Row | str:
    state = game._draft.state
    if message.player is None:
        raise Rejected(f"This was not written from the account of any player called {message.author}.")
    is_emperor = fold(message.player) == fold(state.emperor)
    if action.who == "emperor":
        if not is_emperor:
            raise Rejected(f"Only the Emperor, {state.emperor}, may do this.")
        return (action.actor and game.find(action.actor, message.player)) or message.player
    if action.actor and (row := game.find(action.actor, message.player)):
        return row
    if action.who == "anyone" and is_emperor:
        return message.player
    table = state.rules.players_table
    if not action.actor and table and (name := game._draft.read(Address(table, message.player, ""))):
        return name
    if state.hidden.cells(IDLE, message.player):
        raise Rejected(f"{message.player} is idle, and so is not a player until they are back and have a row.")
    raise Rejected(f"{message.player} has no row in the tracker, and so is not a player.")


def _open_event(game: Game, kind: type[Event], message: Message) -> Event:
    event = game.find(kind, message.post)
    if not event or not event.deadline:
        raise Rejected(f"This {kind._key} is not open.")
    if message.time > event.deadline:
        raise Rejected(f"This {kind._key}'s time ran out at {when(event.deadline)}.")
    _require_parties(game, event)
    return event


def _require_parties(game: Game, event: Event) -> None:
    for party in event.parties:
        if party and not game.find(type(party), party):
            raise Unreadable(f"{party}, a party to this {event._key}, is idle or has no row in the tracker.")
