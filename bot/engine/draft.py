"""A move in progress: what it has read, checked, rolled and written, none of it real yet."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from bot.engine.audience import PUBLIC
from bot.engine.dice import Dice, low_dice
from bot.engine.hidden import HIDDEN, is_hidden
from bot.engine.news import News
from bot.engine.ruling import Change, Die, Rejected, Roll, Ruling, cell_name, folded
from bot.engine.state import Message, State
from parsers.names import fold
from parsers.tracker import Address, Unreadable

MAX_STEPS = 500_000  # reads and writes in one move
MAX_ROLLS = 1000
MAX_SIDES = 1_000_000
MAX_SEEN = 200  # cells remembered for `explain`


class Runaway(BaseException):
    """A rule will not stop. Not an Exception, so that the rule cannot catch it by accident."""


class Draft:
    def __init__(
        self,
        state: State,
        dice: Dice = low_dice,
        message: Message | None = None,
        *,
        binding: bool = False,
        waive: bool = False,
        forgiving: bool = False,
    ) -> None:
        self.state = state
        self.message = message
        self.ruling = Ruling("accepted")
        self.failures: list[str] = []
        self.waived: list[str] = []
        self.passed_over: str | None = None  # why a row was left out of a list
        self.news: list[News] = []  # that the rules which run by themselves have yet to hear
        self._dice = dice
        self._binding = binding  # the dice are real, so a roll cannot be taken back
        self._waive = waive
        self._forgiving = forgiving  # there is no move to reject, so a shortage takes what there is
        self._changes: dict[Address, Change] = {}
        self._seen: dict[Address, str | None] = {}
        self._set_outright: set[Address] = set()
        self._failed_a_condition = False
        self._wrote_after_failure = False
        self._steps = 0
        self._whose = ""

    @property
    def past_rejecting(self) -> bool:
        """A rejection now would give a second chance with the dice, or give away a secret."""
        return self.ruling.secret or (self._binding and bool(self.ruling.rolls))

    @property
    def is_private(self) -> bool:
        return self.message is not None and self.message.is_private

    @property
    def is_exhausted(self) -> bool:
        return self._steps > MAX_STEPS

    @property
    def changes(self) -> dict[Address, Change]:
        """So far, by folded address."""
        return {key: change for key, change in self._changes.items() if change.before != change.after}

    def assume(self, changes: Mapping[Address, Change]) -> None:
        """Start from changes that need no checking."""
        self._changes.update(changes)

    def trial(self) -> "Draft":
        """A copy to try something on, with dummy dice."""
        trial = Draft(self.state, low_dice, self.message)
        trial.assume(self._changes)
        return trial

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises, forget all that it wrote and said. Its rolls, and that it read a secret, stand."""
        ruling = self.ruling
        changes, news, told = self._changes.copy(), self.news.copy(), ruling.told.copy()
        said = ruling.lines.copy(), ruling.announcements.copy(), ruling.path.copy(), ruling.ends_event
        failed = self.failures.copy(), self._failed_a_condition, self._wrote_after_failure
        try:
            yield
        except BaseException:
            self._changes, self.news, ruling.told = changes, news, told
            ruling.lines, ruling.announcements, ruling.path, ruling.ends_event = said
            self.failures, self._failed_a_condition, self._wrote_after_failure = failed
            raise

    @contextmanager
    def rolling_for(self, row: str) -> Iterator[None]:
        """Dice rolled within the block say whose they are."""
        outer, self._whose = self._whose, row
        try:
            yield
        finally:
            self._whose = outer

    def step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Runaway(f"it took more than {MAX_STEPS:,} steps")

    def require(self, passed: bool, complaint: str, *, waivable: bool = True) -> None:
        if self._wrote_after_failure:
            raise Rejected  # the state is now one that never was, so further complaints would mislead
        if len(self.ruling.checks) < MAX_SEEN:
            self.ruling.checks.append((passed, complaint))
        if not passed and self._waive and waivable:
            self.waived.append(complaint)
        elif not passed:
            self.failures.append(complaint)
            self._failed_a_condition = True

    def lack(self, complaint: str) -> None:
        """Someone would spend what they do not have. Past rejecting, they lose what they have instead."""
        if not self.past_rejecting and not self._forgiving:
            self.ruling.checks.append((False, complaint))
            self.failures.append(complaint)

    def note_secret(self, is_secret: bool) -> None:
        """Call this before reading what may be a secret. A move that has failed already is rejected without it."""
        if is_secret and not self.ruling.secret:
            if self.failures:
                raise Rejected
            self.ruling.secret = True

    def roll(self, sides: int, options: Sequence[str] = (), *, secret: bool = False, again: bool = False) -> int:
        if self.failures:
            raise Rejected
        if not 1 <= sides <= MAX_SIDES:
            raise Rejected(f"A die has from 1 to {MAX_SIDES:,} sides, not {sides}.")
        if len(self.ruling.rolls) >= MAX_ROLLS:
            raise Runaway(f"it rolled more than {MAX_ROLLS:,} dice")
        # After a secret is read, even the shape of a die could give it away.
        self.ruling.secret |= secret
        secret = self.ruling.secret or self.is_private
        position = 1 + sum(roll.die.secret == secret for roll in self.ruling.rolls)
        die = Die(position, sides, tuple(options), secret, again)
        self.ruling.rolls.append(Roll(die, self._dice(die), self._whose))
        return self.ruling.rolls[-1].face

    def read(self, address: Address) -> str | None:
        self.step()
        key = folded(address)
        if key in self._changes:
            return self._changes[key].after
        if self._changes and address.column and (row := self._changes.get(Address(key.table, key.row, ""))):
            return None if row.after is None else ""
        if address in self._seen:
            return self._seen[address]
        if is_hidden(address):
            value = self.state.hidden.get(address)
        elif key in self.state.disputed:
            raise Unreadable(f"Nobody can rely on {cell_name(address)} until {self.state.disputed[key]} is settled.")
        else:
            value = self.state.holder_of(address.table).get(address)
        if address.column and len(self._seen) < MAX_SEEN:
            self._seen.setdefault(address, value)
        return value

    def rows(self, table: str) -> list[str]:
        self.step()
        stored = self.state.hidden if table.startswith(HIDDEN) else self.state.holder_of(table)
        names = {fold(name): name for name in stored.rows(table)}
        for key, change in self._changes.items():
            if not key.column and key.table == fold(table):
                if change.after is None:
                    names.pop(key.row, None)
                else:
                    names[key.row] = change.after
        return list(names.values())

    @cached_property
    def players(self) -> list[str]:
        return self.state.players()

    @cached_property
    def names_with_commas(self) -> list[str]:
        return [name for name in self.players if "," in name or ";" in name]

    def write(self, change: Change) -> None:
        """Make a change; the cell's first `before` is the one that counts."""
        self.step()
        key = folded(change.address)
        if not is_hidden(key):
            if key.table in self.state.elsewhere:
                raise Unreadable(f"The {change.address.table} table is on another page, which the bot only reads.")
            if change.before != change.after and not self._may_change(change.address):
                return
            self.state.rules.note_write(self, change.address)
        self._wrote_after_failure = self._failed_a_condition
        if first := self._changes.get(key):
            change = replace(change, before=first.before, source_before=first.source_before)
        elif key.column and (row := self._changes.get(Address(key.table, key.row, ""))) and row.before is None:
            change = replace(change, before=None)
        self._changes[key] = change

    def note_set(self, address: Address) -> None:
        """The cell is given a value outright, not a gain or a cost, so undo must not take the difference."""
        self._set_outright.add(folded(address))

    def put(self, address: Address, text: str | None) -> None:
        self.write(Change(address, self.read(address), text))

    def remove_row(self, table: str, row: str) -> None:
        """Take out a row cell by cell, so that it can be put back."""
        if table.startswith(HIDDEN):
            drafted = [key.column for key in self._changes if key[:2] == (fold(table), fold(row))]
            for column in {*self.state.hidden.cells(table, row), *drafted}:
                address = Address(table, row, column)
                self.write(Change(address, self.state.hidden.get(address), None, secret=True))
            return
        tracker = self.state.tracker
        for column in [*tracker.columns(table), ""]:
            address = Address(table, row, column)
            self.write(Change(address, self.read(address), None, source_before=tracker.source(address)))

    def _may_change(self, address: Address) -> bool:
        reason = self.state.rules.lock_on(self, address)
        if reason is None:
            return True
        if self.past_rejecting:
            self.ruling.lines.append(reason)
            return False
        (self.waived if self._waive else self.failures).append(reason)
        return True

    def finish(self) -> Ruling:
        self.ruling.changes = [
            replace(change, kind="text") if key in self._set_outright else change
            for key, change in self.changes.items()
        ]
        audience_of = self.state.rules.audience_of
        secrets = {address for address in self._seen if is_hidden(address) and audience_of(address) != PUBLIC}
        self.ruling.seen = [cell for cell in self._seen.items() if cell[0] not in secrets]
        self.ruling.seen_secrets = [cell for cell in self._seen.items() if cell[0] in secrets]
        return self.ruling
