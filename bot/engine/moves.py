"""Which words of a message are moves."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from bot.engine.draft import Draft
from bot.engine.pack import Action, ListOf, OneOf, SlotType
from bot.engine.rows import Event, Player, Row
from bot.engine.state import Message, State
from bot.engine.watchdog import RULE_ERRORS, describe_error
from parsers.blog.speech import read_speech
from parsers.phrases.finding import MAX_MOVES, Found, Phrase, find_moves, may_hold_moves, mentions
from parsers.phrases.slots import ListSlot, NameSlot, NumberSlot, Slot, TextSlot
from parsers.tracker import Unreadable

MAX_PLACES = 6
_NOT_A_CHOICE = "The move cannot be read, and the bot cannot say more without giving away a secret."


@dataclass(frozen=True)
class Move:
    message: Message
    action: Action
    found: Found
    obstacle: str | None = None  # why its words could not be read yet
    followers: int = 0  # later moves in the same message

    @property
    def signature(self) -> str:
        """The same for the same move, however it was worded."""
        return f"{self.action.name} {sorted(self.found.values.items())}"

    @property
    def event_post(self) -> str | None:
        """The post whose queue this move is in."""
        starts_event = self.action.starts and issubclass(self.action.starts, Event) and self.message.is_post
        return self.message.post if self.action.on or starts_event else None


def next_move(state: State, message: Message, offset: int = 0, *, in_summary: bool = False) -> Move | None:
    """The first move at or after `offset` in the author's own words. A malformed one has `found.problem`."""
    speech, rules = read_speech(message.html), state.rules
    actions, phrases = rules.actions, rules.phrases
    if in_summary:
        aliases = [(action, rules.phrase(action, alias)) for action in actions for alias in action.aliases]
        actions, phrases = actions + [pair[0] for pair in aliases], phrases + [pair[1] for pair in aliases]
    if not may_hold_moves(speech.to_search, phrases):
        return None
    draft = Draft(state)
    found, obstacles = _find(draft, speech.to_search, actions, phrases)
    moves = [
        # A name that is unknown may be in a cell that could not be read.
        Move(message, actions[each.index], each, obstacles.get(each.index) or (each.problem and draft.passed_over))
        for each in found
        if not actions[each.index].on or _is_event_post(draft, message, actions[each.index])
    ]
    plain = [move for move in moves if not move.found.talk and (move.found.ends_sentence or not move.action.final)]
    if not plain:
        if moves and not offset and _is_party(draft, message):
            return _malformed(
                moves[0], f'The bot cannot tell whether "{moves[0].found.text}" is meant. If it is, say it plainly.'
            )
        return None
    if speech.excess:
        return _malformed(plain[0], f"A message with moves may have {speech.excess}.")
    if len(found) > MAX_MOVES:
        return _malformed(plain[0], f"A message may have {MAX_MOVES} moves at most.")
    remaining = [move for move in _one_response(plain, moves) if move.found.start >= offset]
    return replace(remaining[0], followers=len(remaining) - 1) if remaining else None


def misread_examples(state: State, action: Action) -> Iterator[str]:
    """A sentence for each of an action's examples that would not be read as that action."""
    rules = state.rules
    for example in action.examples:
        found, obstacles = _find(Draft(state), read_speech(html.escape(example)).text, rules.actions, rules.phrases)
        if not found or found[0].talk or rules.actions[found[0].index] is not action:
            yield f'The example "{example}" is not read as "{rules.phrase(action, action.phrase).display}".'
        elif fault := obstacles.get(found[0].index) or found[0].problem:
            yield f'The example "{example}" is malformed. {fault}'


def moves_in(state: State, message: Message, *, in_summary: bool = False) -> Iterator[Move]:
    """Each move of a message, all read on the same state."""
    offset = 0
    while (move := next_move(state, message, offset, in_summary=in_summary)) and move.found.end > offset:
        yield move
        offset = move.found.end


def _malformed(move: Move, problem: str) -> Move:
    return replace(move, found=replace(move.found, problem=problem, correction=None), obstacle=None)


def _one_response(moves: list[Move], with_talk: list[Move]) -> list[Move]:
    """Saying the same Response twice is saying it once; two that differ are malformed, even if one is only talk."""
    responses = [move for move in moves if move.action.on]
    if not responses:
        return moves
    first = kept = responses[0]
    for other in with_talk:
        if other.action.on and (other.action, other.found.values) != (first.action, first.found.values):
            kept = _malformed(
                first, f'A comment holds one Response, and this has "{first.found.text}" and "{other.found.text}".'
            )
    return [kept if move is first else move for move in moves if move is first or not move.action.on]


def _find(
    draft: Draft, text: str, actions: Sequence[Action], phrases: Sequence[Phrase]
) -> tuple[list[Found], dict[int, str]]:
    """The phrases in `text`, and for each phrase whose names cannot be listed, why not."""
    obstacles: dict[int, str] = {}

    def slot_for(index: int, name: str) -> Slot:
        try:
            return _slot(draft, actions[index], actions[index].slots[name])
        except Unreadable as error:
            obstacles[index] = str(error)
        except RULE_ERRORS as error:
            obstacles[index] = describe_error(actions[index].pack, error)
        return TextSlot()  # enough to tell a move from talk

    found = find_moves(text, phrases, slot_for)
    if draft.ruling.secret:  # some slot's choices are secret, so none may be suggested or quoted
        found = [replace(each, problem=_NOT_A_CHOICE, correction=None) if each.problem else each for each in found]
        obstacles = dict.fromkeys(obstacles, "The choices for this move cannot be worked out from a secret value.")
    return found, obstacles


@lru_cache(maxsize=64)
def _name_slot(noun: str, spellings: tuple[tuple[str, str], ...], plurals: bool) -> NameSlot:
    return NameSlot(noun, dict(spellings), plurals=plurals)


def _slot(draft: Draft, action: Action, kind: SlotType) -> Slot:
    rules = draft.state.rules
    if isinstance(kind, ListOf):
        return ListSlot(_slot(draft, action, kind.item))
    if isinstance(kind, OneOf):
        options = kind.options(rules.game(draft, action.pack))
        spellings = options if isinstance(options, Mapping) else {name: name for name in map(str, options)}
        pairs = tuple((str(spelling), str(name)) for spelling, name in spellings.items())
        return _name_slot(rules.words(action.pack).text(kind.noun), pairs, True)
    if issubclass(kind, Row):
        table = kind._table(rules.glossary)
        return _name_slot(table, tuple((name, name) for name in draft.rows(table)), not issubclass(kind, Player))
    return TextSlot() if kind is str else NumberSlot(MAX_PLACES if kind is Decimal else 0)


def slot_value(draft: Draft, kind: SlotType, value: object) -> object:
    """What a rule is given for a slot: rows in place of their names."""
    if isinstance(kind, ListOf) and isinstance(value, list):
        return [slot_value(draft, kind.item, item) for item in value]
    return kind(draft, str(value)) if isinstance(kind, type) and issubclass(kind, Row) else value


def _is_event_post(draft: Draft, message: Message, response: Action) -> bool:
    """Whether a comment is on an Event of the Response's kind, or on a post that set out to be one."""
    if message.is_post or not response.on:
        return False
    if response.on._find(draft, message.post):
        return True
    rules = draft.state.rules
    openers = [
        phrase for action, phrase in zip(rules.actions, rules.phrases, strict=True) if action.starts is response.on
    ]
    return mentions(read_speech(message.post_html).text, openers)


def _is_party(draft: Draft, message: Message) -> bool:
    kinds = [table for table in draft.state.rules.tables if issubclass(table, Event)]
    events = (kind._find(draft, message.post) for kind in kinds if not message.is_post)
    return any(event and event.deadline and message.player in event.parties for event in events)
