"""Phrases to try, filled in from the tracker and rehearsed on it."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from bot.engine.draft import Draft
from bot.engine.hooks import describe_event
from bot.engine.moves import next_move
from bot.engine.pack import Action, ListOf, OneOf, SlotType
from bot.engine.rows import Row
from bot.engine.specs import TableSpec
from bot.engine.state import Message, State
from bot.engine.watchdog import RULE_ERRORS, watched
from bot.game.view import GameView
from bot.service.trial import rehearse

_TRIES = 300  # fillings of one phrase
_NUMBERS = (2, 1, 3, 5, 10, 25, 30)


@dataclass(frozen=True)
class Example:
    text: str
    post: str | None  # where to say it; None for a new post
    title: str = ""
    is_legal: bool = True


def examples_of(view: GameView, actor: str, post: str) -> list[Example]:
    """One for each action that has a place now, the legal ones first. They go on `post` if they can."""
    state, found = view.state(), []
    for action in state.rules.actions:
        if action.who == "emperor" and not view.accounts.has_power(actor):
            continue
        places: list[str | None] = [None if action.starts else post]
        if action.on:
            events = [each for each in view.deadlines if describe_event(state, each)[0] == TableSpec(action.on).key]
            places = [post] if post in events else [*reversed(events)]
        tried = [_best(view, state, action, actor, place) for place in places]
        found += sorted(tried, key=lambda example: not example.is_legal)[:1]
    return sorted(found, key=lambda example: not example.is_legal)


def _best(view: GameView, state: State, action: Action, actor: str, post: str | None) -> Example:
    """The first wording that would be accepted; or else one that at least names things that exist."""
    record = view.ledger.thread(post) if post else None
    message = Message(actor, actor, state.now, "", post or "new", post is None, record.post.html if record else "")
    title = f"{actor}'s {TableSpec(action.starts).key}" if action.starts else ""
    wordings, readable = list(dict.fromkeys(_wordings(state, action, actor))), []
    for text in wordings:
        move = next_move(state, replace(message, html=html.escape(text)))
        if move is None or move.found.problem:
            continue
        ruling = rehearse(view, move)
        if ruling.verdict == "accepted":
            return Example(text, post, title)
        if ruling.suggestions and _is_same_action(state, action, replace(message, html=ruling.suggestions[0])):
            return Example(ruling.suggestions[0], post, title)
        readable.append(text)
    return Example((readable or wordings)[0], post, title, is_legal=False)


def _is_same_action(state: State, action: Action, message: Message) -> bool:
    move = next_move(state, message)
    return move is not None and move.action is action


def _wordings(state: State, action: Action, actor: str) -> Iterator[str]:
    yield from action.examples
    phrase = state.rules.phrase(action, action.phrase)
    bare = phrase.fill({})  # leaves out the optional groups, and shows the other slots in capitals
    pools = {name: _options(state, action, kind) for name, kind in action.slots.items() if name.upper() in bare}
    pools = {name: [each for each in pool if each != actor] or pool for name, pool in pools.items()}
    draws = Random(0)  # the same page shows the same examples
    for _ in range(_TRIES):
        yield phrase.fill({name: draws.choice(pool) for name, pool in pools.items() if pool})


def _options(state: State, action: Action, kind: SlotType) -> Sequence[object]:
    if isinstance(kind, ListOf):
        return _options(state, action, kind.item)
    try:
        if isinstance(kind, OneOf):
            with watched(action.pack):
                return list(kind.options(state.rules.game(Draft(state), action.pack)))
        if issubclass(kind, Row):
            return Draft(state).rows(TableSpec(kind).name(state.rules.glossary))
    except RULE_ERRORS:
        return ()  # the bot says what is wrong when the move is made
    return () if kind is str else _NUMBERS
