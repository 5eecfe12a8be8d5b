"""The referee: a move or a deadline, a state and dice in; a ruling out."""

import html
from collections.abc import Callable
from dataclasses import replace

from bot.engine.dice import Dice, high_dice, low_dice, reported_dice
from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.hidden import OPEN
from bot.engine.hooks import in_game_terms, tidy_up
from bot.engine.limits import gap_for, use_limit
from bot.engine.moves import Move, next_move, slot_value
from bot.engine.pack import Action, PackSpec
from bot.engine.rows import Event, Row
from bot.engine.ruling import Rejected, Ruling, Verdict
from bot.engine.state import Message, State, when
from bot.engine.timers import Timer
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from parsers.names import fold
from parsers.tracker import Address, Unreadable

Play = Callable[[Game], None]
_TOO_LATE = "A condition failed too late for the move to be rejected."


def judge(move: Move, state: State, dice: Dice, *, approved: bool = False, waive: bool = False) -> Ruling:
    """Rule on a move. One that is `approved` is not held for a changed rule; `waive` sets failed conditions aside."""
    ruling = _judge(move, state, dice, approved, waive)
    if ruling.verdict == "rejected":
        ruling.suggestions = [phrase for phrase in ruling.suggestions if _would_work(phrase, move, state)][:1]
    return ruling


def _judge(move: Move, state: State, dice: Dice, approved: bool, waive: bool) -> Ruling:
    action, found, message = move.action, move.found, move.message
    if message.in_hiatus and not waive:
        return Ruling("rejected", ["The game is in Hiatus. Make the move again when it is over."])
    if not approved and (doubts := state.rules.doubts(action)):
        return Ruling("held", doubts)
    if move.obstacle:
        return Ruling("held", [move.obstacle])
    if found.problem:
        return Ruling("rejected", [found.problem], suggestions=[found.correction] if found.correction else [])

    def play(game: Game) -> None:
        _play(game, move)

    if not state.reported_dice:
        ruling = _rehearse_then_run(action.pack, play, state, dice, message, waive)
        if found.faces and ruling.verdict == "accepted":
            ruling.lines.append("The roll given in the message is not used: the bot rolls the dice in this game.")
        return ruling
    # The player has seen the faces already, so a rehearsal only spares them rolling for a move that cannot be made.
    ruling = _rehearse_then_run(
        action.pack, play, state, reported_dice(found.faces, dice), message, waive, bool(found.faces)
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

    ruling = _rehearse_then_run(action.pack, play, state, dice, Message("", None, state.now, "", post), False)
    if ruling.verdict == "rejected":  # nobody made a move, so there is nobody to try again
        ruling.verdict = "held"
    return ruling


def _would_work(phrase: str, move: Move, state: State) -> bool:
    other = next_move(state, replace(move.message, html=html.escape(phrase)))
    trial = replace(state, reported_dice=False)
    return other is not None and _judge(other, trial, low_dice, False, False).verdict == "accepted"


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


def _rehearse_then_run(
    pack: PackSpec, play: Play, state: State, dice: Dice, message: Message, waive: bool, skip_rehearsal: bool = False
) -> Ruling:
    """Try dummy dice first, so that a move that fails however they fall never sees a real one."""
    if not skip_rehearsal:
        low = Draft(state, low_dice, message, waive=waive)
        ruling = _run(pack, play, low)
        if not low.ruling.rolls:
            return ruling
        if ruling.verdict != "accepted":
            high = _run(pack, play, Draft(state, high_dice, message, waive=waive))
            if high.verdict == ruling.verdict and (high.verdict == "rejected" or high.lines == ruling.lines):
                return ruling
    return _run(pack, play, Draft(state, dice, message, binding=True, waive=waive))


def _run(pack: PackSpec, play: Play, draft: Draft) -> Ruling:
    state, obstacle, public_reason = draft.state, None, None
    try:
        with watched(pack):
            play(state.rules.game(draft, pack))
    except Rejected as rejection:
        draft.failures += filter(None, [str(rejection)])
    except Unreadable as error:
        obstacle = str(error)
    except RULE_ERRORS as error:
        obstacle, public_reason = describe_error(pack, error), describe_error(pack, error, secret=True)
        if draft.waived:
            draft.failures += draft.waived
    # With reported dice no roll of the bot's is at stake, and a missing face must be asked for.
    if draft.failures and draft.past_rejecting and (draft.ruling.secret or not state.reported_dice):
        return _refusal("held", draft, pack, [_TOO_LATE, *draft.failures], _TOO_LATE)
    if draft.failures:
        return _refusal("rejected", draft, pack, draft.failures)
    if obstacle:
        return _refusal("held", draft, pack, [obstacle], public_reason)
    tidy_up(draft)
    ruling = draft.finish()
    if ruling.secret:
        ruling.lines, ruling.announcements, ruling.path = [], [], []
    waived = [f"Set aside by approval: {complaint}" for complaint in draft.waived]
    ruling.lines = in_game_terms(draft, pack, waived + ruling.lines)
    ruling.announcements = [(post, in_game_terms(draft, pack, [text])[0]) for post, text in ruling.announcements]
    return ruling


def _refusal(
    verdict: Verdict, draft: Draft, pack: PackSpec, reasons: list[str], public_reason: str | None = None
) -> Ruling:
    """A `public_reason` is one that gives nothing away, should the move have read a secret."""
    tried = draft.finish()
    return Ruling(
        verdict,
        in_game_terms(draft, pack, list(dict.fromkeys(reasons))),
        checks=tried.checks,
        seen=tried.seen,
        seen_secrets=tried.seen_secrets,
        secret=tried.secret,
        public_lines=[public_reason] if public_reason and tried.secret else [],
        suggestions=in_game_terms(draft, pack, tried.suggestions),
    )
