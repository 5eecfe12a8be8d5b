"""Running all that a move or a happening sets off, inside its own ruling."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bot.engine.draft import Draft, Runaway
from bot.engine.game import Game
from bot.engine.hidden import is_hidden
from bot.engine.hooks import worded
from bot.engine.rows import Event, Player, Row
from bot.engine.ruling import Change, Rejected, Ruling, folded
from bot.engine.snapshots import Observation, Snapshot
from bot.engine.state import State
from bot.engine.triggers import Firing, Impossible, Trigger, Watch
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from parsers.names import fold
from parsers.tracker import Address, Unreadable

MAX_DEPTH = 50  # rules in a line, each set off by the one before
MAX_FIRINGS = 2000
_MAX_NAMED = 10  # rows, where a notice says to whom a rule applies


@dataclass(frozen=True)
class _Link:
    trigger: Trigger
    firing: Firing
    causes: tuple[str, ...]  # the titles of the rules that led to it
    is_secret: bool = False

    @property
    def table(self) -> type[Row] | None:
        return self.trigger.occasion.table if isinstance(self.trigger.occasion, Watch) else None

    @property
    def subject(self) -> str:
        """The row as a notice names it. An Event's name is a post's id, which means nothing to players."""
        has_ended = self.firing.news is not None and self.firing.news.kind == "ended"
        return "" if has_ended or (self.table and issubclass(self.table, Event)) else self.firing.row


def keep_up(draft: Draft) -> None:
    """Bring up to date the columns that packs work out from other cells."""
    rules, before = draft.state.rules, draft.changes
    for pack in rules.packs:
        for upkeep in pack.upkeep:
            try:
                with draft.all_or_nothing(), watched(pack):
                    upkeep(rules.game(draft, pack))
            except RULE_ERRORS as error:
                cause = describe_error(pack, error, secret=draft.ruling.secret)
                draft.ruling.warnings.append(f"A column could not be kept up. {cause}")
    written = {key: change for key, change in draft.changes.items() if change != before.get(key) and not is_hidden(key)}
    draft.assume({key: replace(change, is_kept_up=True) for key, change in written.items()})


def with_upkeep(ruling: Ruling, state: State) -> Ruling:
    """A ruling that sets nothing off, with the columns kept up after it."""
    if ruling.verdict != "accepted" or not state.rules.has_upkeep:
        return ruling
    draft = Draft(state, forgiving=True)
    draft.assume({folded(change.address): change for change in ruling.changes})
    keep_up(draft)
    return replace(ruling, changes=draft.finish().changes)


class Chain:
    """Rules fire in the order in which they were set off, and then in the order in which they are written."""

    def __init__(self, draft: Draft, made_already: Iterable[Change] = (), *, approved: bool = False) -> None:
        self._draft, self._approved = draft, approved
        self._past = Snapshot.before(draft, made_already)
        self._triggers = list(draft.state.rules.triggers)
        self._waiting: deque[_Link] = deque()
        self._depends = dict(draft.state.watched or {})  # the cells that each Watch last read
        self._fired: dict[Trigger, list[str]] = {}  # the rows for which each has done something
        self._headings: dict[Trigger, int] = {}  # where the ruling's lines name each

    def run(self) -> None:
        """Raises Rejected if a rule forbids what was done, and Unreadable if the ruling must be held."""
        self._look(())
        count = 0
        while self._waiting:
            link = self._waiting.popleft()
            if link.firing.row in self._fired.get(link.trigger, ()) or self._has_lost_its_row(link):
                continue
            count += 1
            causes = (*link.causes, link.trigger.title)
            if count > MAX_FIRINGS or len(causes) > MAX_DEPTH:
                raise Unreadable(_too_long(causes))
            if self._fire(link):
                self._look(causes)

    def _look(self, causes: tuple[str, ...]) -> None:
        """Queue the rules that have been set off since the last look."""
        keep_up(self._draft)
        past, now = self._past, Snapshot.of(self._draft)
        changed = now.differences(past)
        news, self._draft.news, self._past = self._draft.news, [], now
        for trigger in list(self._triggers):
            self._waiting += [_Link(trigger, Firing(each.row, each), causes) for each in news if trigger.hears(each)]
            if changed and isinstance(trigger.occasion, Watch):
                try:
                    found = list(self._watch(trigger, trigger.occasion, past, now, changed))
                except RULE_ERRORS as error:
                    self._triggers.remove(trigger)
                    self._pass_over(trigger, describe_error(trigger.pack, error, secret=True))
                else:
                    self._waiting += [_Link(trigger, firing, causes, is_secret) for firing, is_secret in found]

    def _watch(
        self, trigger: Trigger, watch: Watch, past: Snapshot, now: Snapshot, changed: set[Address]
    ) -> Iterator[tuple[Firing, bool]]:
        """Each row for which it fires, and whether a secret decided that."""
        rows, drafted = partial(_rows, watch.table), now.differences(Snapshot(now.state))
        old_rows = set(map(fold, past.read(trigger.pack, rows).value or ()))
        for row in now.read(trigger.pack, rows).value or ():
            if (trigger, row) in self._depends and self._depends[trigger, row].isdisjoint(changed):
                continue
            read: Callable[[Game], Any] = partial(_read, watch, row)
            new = now.read(trigger.pack, read)
            self._depends[trigger, row] = new.cells
            if now.state.watched is not None and new.cells.isdisjoint(drafted):
                now.state.watched[trigger, row] = new.cells
            if new.cells.isdisjoint(changed):
                continue
            if fold(row) in old_rows:
                old = past.read(trigger.pack, read)
            elif watch.fires or (watch.table and issubclass(watch.table, Player)):
                continue  # a new row has changed nothing, and a player who arrives has achieved nothing
            else:
                old = Observation(False)
            if fault := new.fault or old.fault:
                self._draft.ruling.warnings.append(f'The rule "{trigger.title}" could not be checked. {fault}')
            elif watch.is_set_off(old.value, new.value):
                yield Firing(row, None, old.value, new.value), old.is_secret or new.is_secret

    def _has_lost_its_row(self, link: _Link) -> bool:
        return link.table is not None and link.table._find(self._draft, link.firing.row) is None

    def _fire(self, link: _Link) -> bool:
        """Run one rule. Return whether it did anything."""
        draft, trigger, rules = self._draft, link.trigger, self._draft.state.rules
        if not self._approved and (doubts := rules.doubts(trigger)):
            raise Unreadable(" ".join(doubts))
        before, said = _work_done(draft), len(draft.ruling.lines)
        draft.ruling.secret |= link.is_secret
        try:
            with (
                draft.all_or_nothing(),
                watched(trigger.pack),
                worded(draft, trigger.pack),
                draft.rolling_for(link.subject),
            ):
                trigger.run(rules.game(draft, trigger.pack), link.firing)
        except Rejected as rejection:
            draft.failures += filter(None, [str(rejection)])
            raise Rejected(_blame(trigger)) from None
        except Unreadable:
            raise
        except Impossible as error:
            self._pass_over(trigger, "" if draft.ruling.secret else str(error))
            return False
        except RULE_ERRORS as error:
            if isinstance(error, Runaway) and draft.is_exhausted:
                raise Unreadable(_too_long((*link.causes, trigger.title))) from None
            self._pass_over(trigger, describe_error(trigger.pack, error, secret=draft.ruling.secret))
            return False
        if draft.failures:
            raise Rejected(_blame(trigger))
        if _work_done(draft) == before:
            return False
        self._credit(link, said)
        return True

    def _credit(self, link: _Link, place: int) -> None:
        """Name the rule in the notice: once, before what it first said."""
        trigger, ruling = link.trigger, self._draft.ruling
        rows = self._fired.setdefault(trigger, [])
        rows.append(link.firing.row)
        if trigger not in self._headings:
            self._headings[trigger] = place
            ruling.lines.insert(place, "")
            ruling.set_off.append(trigger.title)
        whom = f" to {_listed(rows)}" if link.subject else ""
        ruling.lines[self._headings[trigger]] = f'The rule "{trigger.title}" applies{whom}.'

    def _pass_over(self, trigger: Trigger, cause: str) -> None:
        text = f'The rule "{trigger.title}" could not be carried out, and is passed over. {cause}'.strip()
        if text not in self._draft.ruling.warnings:
            self._draft.ruling.warnings.append(text)
            self._draft.ruling.lines.append(text)


def _rows(table: type[Row] | None, game: Game) -> list[str]:
    return [row.name for row in game.all(table)] if table else [""]


def _read(watch: Watch, row: str, game: Game) -> Any:
    return watch.read(game, row)


def _work_done(draft: Draft) -> tuple[object, ...]:
    ruling = draft.ruling
    return draft.changes, len(ruling.lines), len(ruling.announcements), len(ruling.told), len(ruling.rolls)


def _listed(rows: list[str]) -> str:
    more = f" and {len(rows) - _MAX_NAMED} more" if len(rows) > _MAX_NAMED else ""
    return ", ".join(rows[:_MAX_NAMED]) + more


def _blame(trigger: Trigger) -> str:
    return f'That is under the rule "{trigger.title}".'


def _too_long(causes: tuple[str, ...]) -> str:
    last = ", ".join(f'"{title}"' for title in dict.fromkeys(causes[-3:]))
    return (
        f"It sets off a chain of rules that goes past the limit ({MAX_DEPTH} in a line, or {MAX_FIRINGS:,} in all). "
        f"The chain ends with {last}."
    )
