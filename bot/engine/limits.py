"""How often an action may be taken."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Literal

from bot.engine.columns import Column
from bot.engine.draft import Draft
from bot.engine.hidden import PERIODS, USES
from bot.engine.ruling import Change
from bot.engine.state import when
from parsers.names import fold
from parsers.tracker import Address

if TYPE_CHECKING:
    from bot.engine.game import Game

_IN_PRIVATE = "/private"  # marks a use of which nobody else may learn who made it, or when
_KEPT = 10  # entries; more than one, since a move that was held is limited by its message's time


@dataclass(frozen=True)
class Limit:
    _period: Literal["day", "week", "hours", "value", "ever"]
    _name: str  # completes "once ..."
    _label: str = ""  # for "value": the single value whose every setting starts a period
    _hours: float = 0  # for "hours"
    _times: int = 1
    _communal: bool = False

    @property
    def communal(self) -> "Limit":
        """The same limit, counted for everybody together."""
        return replace(self, _communal=True)

    def __str__(self) -> str:
        times = {1: "once", 2: "twice"}.get(self._times, f"{self._times} times")
        return f"{times} {self._name}".strip() + (", for everybody together" if self._communal else "")


daily = Limit("day", "a day")
weekly = Limit("week", "a week")
NAMED_LIMITS = {"none": None, "daily": daily, "weekly": weekly}  # what a Setting that is a limit may say


def once_per(period: str, starts_with: Column[Any]) -> Limit:
    """Once between two settings of a single value, by a move or by the Emperor's hand."""
    return Limit("value", f"a {period}", starts_with._header)


def period_label(limit: Limit) -> str:
    """The single value whose every setting starts one of the limit's periods, if there is one."""
    return limit._label


def with_remark(limit: Limit, remark: str) -> Limit:
    """The same limit, with more words where it is described."""
    return replace(limit, _name=f"{limit._name}{remark}".strip())


def gap_for(limit: Limit, game: "Game") -> timedelta:
    """The least time between two uses of a Daily or Weekly Action. One allowed several times a day has none."""
    hours = {"day": game.daily_gap_hours, "week": game.weekly_gap_hours}.get(limit._period, 0)
    return timedelta(hours=hours if limit._times == 1 else 0)


def _append(draft: Draft, address: Address, entry: str, kept: int = _KEPT) -> None:
    log = draft.read(address)
    draft.write(Change(address, log, " ".join([*(log or "").split()[1 - kept :], entry]), "log"))


def start_period(draft: Draft, label: str) -> None:
    address = Address(PERIODS, "", fold(label))
    starts = (draft.read(address) or "").split()
    _append(draft, address, f"{draft.state.now.isoformat()}#{int(starts[-1].split('#')[1]) + 1 if starts else 1}")


def _period_at(draft: Draft, limit: Limit, time: datetime) -> str:
    if limit._period == "day":
        return time.date().isoformat()
    if limit._period == "week":
        return (time.date() - timedelta(days=time.weekday())).isoformat()
    if limit._period != "value":
        return ""
    starts = [start.split("#") for start in (draft.read(Address(PERIODS, "", fold(limit._label))) or "").split()]
    return next((number for start, number in reversed(starts) if datetime.fromisoformat(start) <= time), "0")


def use_limit(draft: Draft, limit: Limit, player: str, action: str, time: datetime, gap: timedelta) -> None:
    """Count a move made at `time`, which must be within the limit and at least `gap` from the others."""
    address = Address(USES, "" if limit._communal else player, action)
    logged = [use.split("/") for use in (draft.read(address) or "").split()]
    uses = sorted((datetime.fromisoformat(used), period) for used, period, *_ in logged)
    now = _period_at(draft, limit, time)
    if limit._period == "hours":
        gap = timedelta(hours=limit._hours)
        counted = []
    elif limit._period == "value":
        counted = [used for used, period in uses if period == now]
    else:
        counted = [used for used, _ in uses if _period_at(draft, limit, used) == now]
    near = [used for used, _ in uses if abs(time - used) < gap]
    full, soon = len(counted) >= limit._times, len(near) >= limit._times
    if not draft.failures:
        mark = _IN_PRIVATE if draft.is_private else ""
        _append(draft, address, f"{time.isoformat()}/{now}{mark}", _KEPT + limit._times)
    if not full and not soon:
        draft.require(True, f"This may be done {limit}.")
        return
    private_uses = {datetime.fromisoformat(used) for used, _, *marks in logged if marks}
    if (limit._communal or not draft.is_private) and private_uses.intersection(counted + near):
        draft.require(False, f"This may be done {limit}, and is not allowed now.")
        return
    done = "it was done" if limit._communal else f"{player} did it"
    again = _next_allowed(limit, time, near[-limit._times] + gap if soon else None, is_full=full)
    draft.require(False, f"This may be done {limit}, and {done} at {when(max(counted + near))}. {again}")


def _next_allowed(limit: Limit, time: datetime, gap_ends: datetime | None, *, is_full: bool) -> str:
    if limit._period == "value":
        return f"It is next allowed after {limit._label} is next set."
    if limit._period == "ever":
        return "It is not allowed again."
    allowed = [gap_ends] if gap_ends else []
    if is_full:
        days = 1 if limit._period == "day" else 7 - time.weekday()
        allowed.append(time.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=days))
    return f"It is next allowed at {when(max(allowed))}."
