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

_LEAST_PATIENCE = 6  # fillings in a row that draw the same rejection, after which no other is likely to do
_NUMBERS = (2, 1, 3, 5, 10, 25, 30)


@dataclass(frozen=True)
class Example:
    text: str
    post: str | None  # where to say it; None for a new post
    title: str = ""
    is_legal: bool = True
    reason: str = ""  # why not
    is_private: bool = False  # to be given as a private order


def examples_of(view: GameView, actor: str, post: str, tries: int = 300) -> list[Example]:
    """One for each action that has a place now, the legal ones first. They go on `post` if they can.

    `tries` is how many fillings of a phrase may be drawn.
    """
    if view.retired or view.in_hiatus(view.now):
        return []
    state, found = view.state(), []
    for action in state.rules.actions:
        if action.who == "emperor" and not view.accounts.has_power(actor):
            continue
        places: list[str | None] = [None if action.starts else post]
        if action.on:
            events = [each for each in view.deadlines if describe_event(state, each)[0] == TableSpec(action.on).key]
            places = [post] if post in events else [*reversed(events)]
        tried = [_best(view, state, action, actor, place, tries) for place in places]
        if tried:
            found.append(next((example for example in tried if example.is_legal), tried[0]))
    return sorted(found, key=lambda example: not example.is_legal)


def _best(view: GameView, state: State, action: Action, actor: str, post: str | None, tries: int) -> Example:
    """The first wording that would be accepted; or else one that at least names things that exist."""
    record = view.ledger.thread(post) if post else None
    message = Message(actor, actor, state.now, "", post or "new", post is None, record.post.html if record else "")
    if action.private:
        message = replace(message, post="", post_html="", is_private=True)
    bare = state.rules.phrase(action, action.phrase).fill({})
    example = Example(next(iter(action.examples), bare), post, is_legal=False, is_private=action.private)
    if action.starts:
        example = replace(example, title=f"{actor}'s {TableSpec(action.starts).key}")
    # On a post that stands for something, such as a Challenge, a phrase that names nothing is about that thing.
    is_about_post = message.post in view.ledger.cells.linked_posts() and not _needed_slots(action, bare)
    patience, rejections = max(tries // 5, _LEAST_PATIENCE), list[tuple[str, str]]()
    for text in [bare] if is_about_post else _wordings(state, action, actor, tries):
        move = next_move(state, replace(message, html=html.escape(text)))
        if move is None or move.found.problem:
            continue
        ruling = rehearse(view, move)
        if ruling.verdict == "accepted" or ruling.secret:  # or the choice of wording would give the secret away
            return replace(example, text=text, is_legal=True)
        if ruling.suggestions and _is_same_action(state, action, replace(message, html=ruling.suggestions[0])):
            return replace(example, text=ruling.suggestions[0], is_legal=True)
        rejections.append((text, " ".join(ruling.lines)))
        if len(rejections) >= patience and len({reason for _, reason in rejections[-patience:]}) == 1:
            break
    text, reason = rejections[0] if rejections else (example.text, "")
    return replace(example, text=text, reason=reason)


def _is_same_action(state: State, action: Action, message: Message) -> bool:
    move = next_move(state, message)
    return move is not None and move.action is action


def _needed_slots(action: Action, bare: str) -> dict[str, SlotType]:
    """A phrase that is filled with nothing lacks its optional groups, and shows these in capitals."""
    return {name: kind for name, kind in action.slots.items() if name.upper() in bare}


def _wordings(state: State, action: Action, actor: str, tries: int) -> Iterator[str]:
    yield from action.examples
    phrase, seen = state.rules.phrase(action, action.phrase), set(action.examples)
    pools = {name: _options(state, action, kind) for name, kind in _needed_slots(action, phrase.fill({})).items()}
    pools = {name: [each for each in pool if each != actor] or pool for name, pool in pools.items()}
    draws = Random(0)  # the same page shows the same examples
    for _ in range(tries):
        text = phrase.fill({name: draws.choice(pool) for name, pool in pools.items() if pool})
        if text not in seen:
            seen.add(text)
            yield text


def _options(state: State, action: Action, kind: SlotType) -> Sequence[object]:
    if isinstance(kind, ListOf):
        return _options(state, action, kind.item)
    draft = Draft(state)
    try:
        if isinstance(kind, OneOf):
            with watched(action.pack):
                options = list(kind.options(state.rules.game(draft, action.pack)))
            return () if draft.ruling.secret else options
        if issubclass(kind, Row):
            return draft.rows(TableSpec(kind).name(state.rules.glossary))
    except RULE_ERRORS:
        return ()  # the bot says what is wrong when the move is made
    return () if kind is str else _NUMBERS
