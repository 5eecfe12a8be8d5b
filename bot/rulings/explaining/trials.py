"""Trying moves out, and counting the work. Counting, not timing, keeps a verdict repeatable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice

from bot.engine.dice import Dice, low_dice
from bot.engine.draft import MAX_SEEN
from bot.engine.moves import Move
from bot.engine.news import News
from bot.engine.pack import Action
from bot.engine.ruling import Change, Die, Ruling, folded
from bot.engine.state import Message, State
from bot.engine.triggers import Happening
from bot.game.cells import value_in
from bot.game.view import GameView
from bot.house.values import read_time
from bot.rulings.decide import Happened, Posted, try_out
from bot.rulings.explaining.amounts import ONE, Amount, Shift, shift_of
from bot.rulings.explaining.edit import Difference, Edit
from bot.rulings.explaining.pending import Texts, with_texts, without_secrets
from parsers.phrases.finding import Found
from parsers.tracker import Address

MAX_TRIALS = 5000  # for one edit
HIGHEST = -1  # as a face: whichever is the die's highest
_MAX_COMPARED = 20  # earlier positions
_LATELY = 200  # rulings
_DECIMAL_STEP = Decimal("0.01")


class TooLong(Exception):
    """The search is past its limit."""


@dataclass(frozen=True, eq=False)
class Choice:
    """An action with its slots filled in, but for the numbers that are still to be sought."""

    action: Action
    values: Mapping[str, object]
    open_slots: tuple[str, ...] = ()
    by: str = ""  # someone other than the editor, to learn which cells their moves write
    named: Move | None = None  # as the summary has it

    @property
    def has_list(self) -> bool:
        return any(isinstance(value, list) for value in self.values.values())

    def step_of(self, place: int) -> int:
        """What 1 stands for in an open slot, in millionths."""
        return int(_DECIMAL_STEP * ONE) if self.action.slots[self.open_slots[place]] is Decimal else ONE


# The unknowns of a move: a number for each open slot, then the faces of its dice. Dice past the last show their lowest,
# unless that is HIGHEST.
Unknowns = tuple[int, ...]


@dataclass(eq=False)
class Position:
    """A state of the game, and how it differs from the one before the edit."""

    state: State
    texts: Texts  # of the cells and rows that are changed
    stand_in: str | None  # what every secret reads as

    @cached_property
    def has_other_rows(self) -> bool:
        return not all(address.column for address in self.texts)


@dataclass(eq=False)
class Trial:
    """A move with its failed conditions set aside, so that even an illegal one shows what it would change."""

    choice: Choice
    unknowns: Unknowns  # with a face for every die that was rolled
    dice: list[Die]
    move: Move
    ruling: Ruling
    start: Position
    shift: Shift
    end: Position | None = None

    @property
    def went_through(self) -> bool:
        return self.ruling.verdict == "accepted"

    @cached_property
    def faults(self) -> int:
        return sum(not passed for passed, _ in self.ruling.checks)

    @property
    def is_legal(self) -> bool:
        return self.went_through and not self.faults

    @property
    def faces(self) -> Unknowns:
        return self.unknowns[len(self.choice.open_slots) :]

    @cached_property
    def cells_read(self) -> set[Address]:
        return {folded(address) for address, _ in (*self.ruling.seen, *self.ruling.seen_secrets)}

    def is_same_on(self, other: Position) -> bool:
        """Whether all that the move read is the same there. Rows are not among the cells read."""
        own = self.start
        if own.stand_in != other.stand_in or own.has_other_rows or other.has_other_rows:
            return False
        is_all_noted = len(self.ruling.seen) + len(self.ruling.seen_secrets) < MAX_SEEN
        return is_all_noted and all(own.texts.get(cell, ...) == other.texts.get(cell, ...) for cell in self.cells_read)


class Trials:
    def __init__(
        self, view: GameView, state: State, edit: Edit, difference: Difference, *, alone: bool = False
    ) -> None:
        """If `alone`, a move sets off no other rules."""
        self._alone = alone
        self._view, self.edit, self.difference = view, edit, difference
        self._state = replace(state, disputed={}, reported_dice=False)
        self.history: list[Trial] = []
        self._tried: defaultdict[tuple[Choice, Unknowns], dict[Position, Trial]] = defaultdict(dict)
        self._clock_time = f"{state.now:%H:%M}"
        self.start = self.with_secrets_as(None)

    @cached_property
    def end(self) -> Position:
        """The tracker as the edit left it."""
        after = self.difference.after
        return self.changed(
            self.start, [Change(cell, None, value_in(after, cell)) for cell in self.difference.cells.values()]
        )

    def with_secrets_as(self, stand_in: str | None) -> Position:
        return self.changed(Position(without_secrets(self._state, stand_in), {}, stand_in), ())

    def changed(self, position: Position, changes: Iterable[Change]) -> Position:
        texts = {folded(change.address): change.after for change in changes}
        state = with_texts(position.state, texts, self._view.tracker.shapes)
        return Position(state, {**position.texts, **texts}, position.stand_in)

    def after(self, trial: Trial) -> Position:
        trial.end = trial.end or self.changed(trial.start, trial.ruling.changes)
        return trial.end

    def run(self, position: Position, choice: Choice, unknowns: Unknowns) -> Trial:
        tried = self._tried[choice, unknowns]
        if position not in tried:
            if len(self.history) >= MAX_TRIALS:
                raise TooLong
            trial = self._carried_over(tried.values(), position) or self._play(position, choice, unknowns)
            tried[position] = self._tried[choice, trial.unknowns][position] = trial
            self.history.append(trial)
        return tried[position]

    def _carried_over(self, others: Iterable[Trial], position: Position) -> Trial | None:
        """The same trial from another position, if it would come out the same. What sets rules off is read unnoted."""
        if self._state.rules.has_automatic:
            return None
        same = next((trial for trial in islice(others, _MAX_COMPARED) if trial.is_same_on(position)), None)
        return same and replace(same, start=position, end=None)

    def _play(self, position: Position, choice: Choice, unknowns: Unknowns) -> Trial:
        count = len(choice.open_slots)
        move, rolled = self._move(choice, unknowns[:count]), list[tuple[Die, int]]()
        cause = Posted(move, approved=True, waived=True, alone=self._alone, rehearsed=False)
        ruling = try_out(cause, self._view, _dice_showing(unknowns[count:], rolled), on=position.state)
        whole = (*unknowns[:count], *(face for _, face in rolled))
        return Trial(choice, whole, [die for die, _ in rolled], move, ruling, position, self._shift_by(ruling))

    def judge(self, trial: Trial, position: Position | None = None) -> Ruling:
        """The same move with nothing set aside. Leaving out what it sets off does not get it past a ban."""

        def ruling(*, alone: bool) -> Ruling:
            cause = Posted(trial.move, approved=True, alone=alone)
            return try_out(cause, self._view, _dice_showing(trial.faces, []), on=(position or trial.start).state)

        whole = ruling(alone=False)
        return ruling(alone=True) if self._alone and whole.verdict != "rejected" else whole

    def scheduled(self) -> Iterator[Shift]:
        """What each rule that runs on a schedule would do now."""
        state = self.start.state
        for trigger in state.rules.triggers:
            if trigger.is_timed:
                cause = Happened(Happening(news=(News("due", "", (trigger.name,)),)))
                yield self._shift_by(try_out(cause, self._view, on=state))

    def _move(self, choice: Choice, numbers: Unknowns) -> Move:
        if choice.named:
            return choice.named
        action, values, state = choice.action, dict(choice.values), self._state
        for slot, number in zip(choice.open_slots, numbers, strict=True):
            values[slot] = _plain(number * _DECIMAL_STEP) if action.slots[slot] is Decimal else number
        player = choice.by or self.edit.player
        message = Message(player, player, state.now, "", in_hiatus=self.edit.in_hiatus)
        return Move(message, action, Found(0, 0, 0, "", values))

    @cached_property
    def _written(self) -> set[tuple[Address, str | None]]:
        """The cells and texts that the bot has saved lately."""
        saved = (entry for entry in self._view.ledger.recent_entries(_LATELY) if entry.revision and not entry.by_hand)
        return {(folded(change.address), change.after) for entry in saved for change in entry.ruling.visible}

    def _shift_by(self, ruling: Ruling) -> Shift:
        shift: dict[Amount, int] = {}
        for change in ruling.visible:
            cell, after = folded(change.address), change.after
            # Nobody types the very minute of their edit, or in the bot's style. But a revert is no new time.
            if after and self._clock_time in after and cell in self.difference.cells:
                before, typed = self.difference.texts(cell)
                is_new = _goes_back(before, typed) == _goes_back(before, after) and (cell, typed) not in self._written
                after = typed if is_new else after
            shift |= shift_of(cell, change.before, after)
        return shift


def _goes_back(before: str, after: str) -> bool:
    old, new = read_time(before), read_time(after)
    return old is not None and new is not None and new < old


def _plain(number: Decimal) -> Decimal:
    return Decimal(f"{number.normalize():f}")


def _dice_showing(faces: Unknowns, rolled: list[tuple[Die, int]]) -> Dice:
    def roll(die: Die) -> int:
        if len(rolled) < len(faces):
            face = faces[len(rolled)]
        else:
            face = HIGHEST if faces[-1:] == (HIGHEST,) else low_dice(die)
        if die.again:  # any face but the one that was thrown away
            face = rolled[-1][1] % die.sides + 1
        rolled.append((die, die.sides if face == HIGHEST else min(face, die.sides)))
        return rolled[-1][1]

    return roll
