"""Which words of a message are moves."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache

from bot.engine.draft import Draft
from bot.engine.pack import Action, ListOf, OneOf, SlotType
from bot.engine.rows import Event, Player, Row
from bot.engine.state import Message, State
from bot.engine.watchdog import RULE_ERRORS, describe_error
from parsers.blog.speech import read_speech
from parsers.names import excerpt, fold, listed
from parsers.phrases.finding import MAX_MOVES, Found, Phrase, find_moves, mentions, possible_phrases
from parsers.phrases.slots import ListSlot, LongTextSlot, NameSlot, NumberSlot, Slot, TextSlot
from parsers.tracker import Unreadable

MAX_PLACES = 6
_NOT_A_CHOICE = "The move cannot be read, and the bot cannot say more without giving away a secret."


class SignedInt(int):
    """The type of a slot that takes "-2" and "+2"."""


class SignedDecimal(Decimal):
    """The same, with decimal places."""


class LongText(str):
    """The type of a slot that takes free text of several sentences."""


@dataclass(frozen=True)
class Move:
    message: Message
    action: Action
    found: Found
    obstacle: str | None = None  # why its words could not be read yet
    followers: int = 0  # later moves in the same message
    resume: int = 0  # the offset from which its message goes on: the same as before, while it is to be repeated

    @property
    def signature(self) -> str:
        """The same for the same move, however it was worded."""
        return f"{self.action.name} {sorted(self.found.values.items())}"

    @property
    def event_post(self) -> str | None:
        """The post whose queue this move is in."""
        starts_event = self.action.starts and issubclass(self.action.starts, Event) and self.message.is_post
        return self.message.post if self.action.on or starts_event else None


def next_move(
    state: State, message: Message, offset: int = 0, repeats: int = 0, *, in_order: bool = False
) -> Move | None:
    """The first move at or after `offset` in the author's own words, which has been played `repeats` times so far.

    A malformed one has `found.problem`. Unless `in_order`, it comes first, so that no part of its message is played.
    """
    moves = [move for move in _moves(state, message, offset, in_summary=False) if move.found.start >= offset]
    if not moves:
        return None
    if not in_order and (unreadable := _first_unreadable(moves, is_begun=bool(offset or repeats))):
        return unreadable
    first = moves[0]
    if repeats >= first.found.times:
        first = _malformed(first, "The move can no longer be read as it was when its message was begun.")
    followers = max(sum(move.found.times for move in moves) - repeats - 1, 0)
    resume = offset if repeats + 1 < first.found.times else first.found.end
    return Move(first.message, first.action, first.found, first.obstacle, followers, resume)


def _moves(state: State, message: Message, offset: int, in_summary: bool) -> list[Move]:
    """All that are meant, or may be; or else one that stands for the reason why none can be played."""
    speech, rules = read_speech(message.html), state.rules
    wordings = list(zip(rules.actions, rules.phrases, strict=True))
    if in_summary:
        wordings += [(action, rules.phrase(action, alias)) for action in rules.actions for alias in action.aliases]
    mentioned = possible_phrases(speech.to_search, [phrase for _, phrase in wordings])
    if not mentioned:
        return []
    wordings = [wordings[index] for index in mentioned]
    draft = Draft(state)
    wordings = [(action, phrase) for action, phrase in wordings if _counts_here(draft, message, action)]
    # Of two actions with one phrase the first is found, so one that is tied to this post goes first.
    wordings.sort(key=lambda wording: not (wording[0].on or wording[0].titled))
    wordings.sort(key=lambda wording: wording[0].private != message.is_private)
    actions = [action for action, _ in wordings]
    found, obstacles = _find(draft, speech.to_search, actions, [phrase for _, phrase in wordings])
    moves = [
        # A name that is unknown may be in a cell that could not be read.
        Move(message, actions[each.index], each, obstacles.get(each.index) or (each.problem and draft.passed_over))
        for each in found
    ]
    meant = [move for move in moves if not move.found.talk and (move.found.ends_sentence or not move.action.final)]
    if misplaced := next((move for move in meant if move.action.private != message.is_private), None):
        return [_on_the_wrong_channel(misplaced, has_others=len(meant) > 1)]
    if not meant:
        moves = [move for move in moves if not move.action.private]
        if moves and not offset and _is_party(draft, message):
            problem = f'The bot cannot tell whether "{moves[0].found.text}" is meant. If it is, say it plainly.'
            return [_malformed(moves[0], problem)]
        return []
    if speech.excess:
        return [_malformed(meant[0], f"A message with moves may have {speech.excess}.")]
    if max(len(found), sum(move.found.times for move in meant)) > MAX_MOVES:
        return [_malformed(meant[0], f"A message may have {MAX_MOVES} moves at most.")]
    # An edit's summary is a note on a move that has been made, so other words in it cast no doubt.
    return _one_response(meant if in_summary else list(map(_unless_in_doubt, meant)), moves)


def _on_the_wrong_channel(move: Move, *, has_others: bool) -> Move:
    """A private order that is said in public is not repeated."""
    rest = " No move in the message is played." if has_others else ""
    if not move.action.private:
        return _malformed(move, f"That move is made in public: say it on the blog.{rest}")
    unsaid = replace(move, found=replace(move.found, text="a private order", values={}, times=1))
    return _malformed(unsaid, f"That order is taken only in private, on the bot's console.{rest}")


def _counts_here(draft: Draft, message: Message, action: Action) -> bool:
    return fold(action.titled) in fold(message.post_title) and (not action.on or _is_event_post(draft, message, action))


def _unless_in_doubt(move: Move) -> Move:
    found, action = move.found, move.action
    if found.times > 1 and (action.on or action.starts):
        return _malformed(move, f'A message can make this move only once. To make it, write just "{found.text}".')
    return replace(move, found=replace(found, problem=found.doubt)) if found.doubt else move


def _first_unreadable(moves: list[Move], *, is_begun: bool) -> Move | None:
    """The first malformed move, with word of the others that fall with it."""
    new_names: list[str] = []
    for move in moves:
        found = move.found
        # In "I launch a Ship called Dawn. I board Dawn." the second can be read only after the first is played.
        may_mend = move.obstacle or (not found.doubt and any(name in fold(found.text) for name in new_names))
        if found.problem and not may_mend:
            others = [excerpt(other.found.text) for other in moves if other is not move]
            which = "No further move" if is_begun else "No move"
            rest = f" {which} in the message is played, so write the rest again too: {listed(others, most=5)}."
            return replace(move, found=replace(found, problem=found.problem + (rest if others else "")))
        new_names += [fold(str(value)) for name, value in found.values.items() if move.action.slots.get(name) is str]
    return None


def shown_phrases(state: State, *, private: bool = False) -> list[str]:
    """The game's public or `private` phrases as players see them, with the choices or a plain word in each slot."""
    shown = []
    for action, phrase in zip(state.rules.actions, state.rules.phrases, strict=True):
        if action.private != private:
            continue
        draft = Draft(state)
        try:
            placeholders = {name: _slot(draft, action, kind).placeholder for name, kind in action.slots.items()}
        except (Unreadable, *RULE_ERRORS):
            placeholders = {}
        if draft.ruling.secret or not placeholders:
            placeholders = {name: f"({name})" for name in phrase.slots}
        shown.append(phrase.shown(placeholders))
    return shown


def misread_examples(state: State, action: Action) -> Iterator[str]:
    """A sentence for each of an action's examples that would not be read as that action."""
    rules = state.rules
    for example in action.examples:
        found, obstacles = _find(Draft(state), read_speech(html.escape(example)).text, rules.actions, rules.phrases)
        if not found or found[0].talk or rules.actions[found[0].index] is not action:
            yield f'The example "{example}" is not read as "{rules.phrase(action, action.phrase).display}".'
        elif fault := obstacles.get(found[0].index) or found[0].problem or found[0].doubt:
            yield f'The example "{example}" is malformed. {fault}'


def moves_in(state: State, message: Message, *, in_summary: bool = False) -> Iterator[Move]:
    """Each move of a message, all read on the same state."""
    for move in _moves(state, message, 0, in_summary):
        yield from [move] * (1 if move.found.problem else move.found.times)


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
        return _TEXT  # enough to tell a move from talk

    found = find_moves(text, phrases, slot_for, draft.state.players())
    if draft.ruling.secret:  # some slot's choices are secret, so none may be suggested or quoted
        found = [
            replace(each, problem=each.problem and _NOT_A_CHOICE, doubt=each.doubt and _NOT_A_CHOICE, correction=None)
            for each in found
        ]
        obstacles = dict.fromkeys(obstacles, "The choices for this move cannot be worked out from a secret value.")
    return found, obstacles


# While a slot is the very same object, a text that has been searched need not be searched again.
_TEXT, _LONG_TEXT = TextSlot(), LongTextSlot()
_list_slot, _number_slot = lru_cache(maxsize=64)(ListSlot), cache(NumberSlot)


@lru_cache(maxsize=64)
def _name_slot(noun: str, spellings: tuple[tuple[str, str], ...], plurals: bool) -> NameSlot:
    return NameSlot(noun, dict(spellings), plurals=plurals)


def _slot(draft: Draft, action: Action, kind: SlotType) -> Slot:
    rules = draft.state.rules
    if isinstance(kind, ListOf):
        return _list_slot(_slot(draft, action, kind.item))
    if isinstance(kind, OneOf):
        options = kind.options(rules.game(draft, action.pack))
        spellings = options if isinstance(options, Mapping) else {name: name for name in map(str, options)}
        pairs = tuple((str(spelling), str(name)) for spelling, name in spellings.items())
        return _name_slot(rules.words(action.pack).text(kind.noun), pairs, True)
    if issubclass(kind, Row):
        table = kind._table(rules.glossary)
        names = draft.rows(table)
        return _name_slot(table, tuple(zip(names, names, strict=True)), not issubclass(kind, Player))
    if issubclass(kind, str):
        return _LONG_TEXT if kind is LongText else _TEXT
    return _number_slot(MAX_PLACES if issubclass(kind, Decimal) else 0, signed=kind in (SignedInt, SignedDecimal))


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
