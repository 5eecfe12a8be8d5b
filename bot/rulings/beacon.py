"""The beacon's part in a roll: its round, the wait for that, or the Emperor's order to go on without."""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.dice.beacon import ChainInfo, Round
from bot.engine.dice import NotYet
from bot.engine.state import when
from bot.errors import Declined
from bot.game.beacon import fetch_round, terms_of
from bot.ledger.facts import Fact
from bot.ledger.roll import StoredRoll
from bot.polling.poll import Poll
from bot.sites.protocols import SiteError


@dataclass(frozen=True, slots=True)
class _Skip:
    by: str
    until: datetime  # it covers the moves made up to then


@dataclass(frozen=True, slots=True)
class _BeaconState:
    info: ChainInfo | None = None
    last: Round | None = None  # of that chain
    waiting_at: datetime | None = None  # the instant at which the timeline waits for a round
    skip: _Skip | None = None


_BEACON = Fact("beacon", _BeaconState)


def _state(poll: Poll) -> _BeaconState:
    return poll.facts.get(_BEACON) or _BeaconState()


def with_beacon(poll: Poll, roll: StoredRoll, move: datetime) -> StoredRoll:
    """A roll with what the beacon gives it, for a move made at that time. Raises NotYet."""
    state, terms = _state(poll), terms_of(poll.config)
    if terms is None:
        return roll
    if state.skip and poll.now <= state.skip.until:
        return replace(roll, terms=terms, skipped_by=state.skip.by)
    info = state.info if state.info and state.info.hash == terms.chain else None
    if info and state.last and state.last.number == info.round_for(move, terms.margin):
        return replace(roll, terms=terms, info=info, round=replace(state.last, time=move))
    try:
        info, taken = fetch_round(poll.config, terms, move, info)
    except SiteError as error:
        poll.facts.put(_BEACON, replace(state, waiting_at=poll.now))
        order = f'"{poll.bot_name}: skip beacon"'
        raise NotYet(f"A roll needs the beacon. To go on without it, the Emperor may write {order}. {error}") from None
    poll.facts.put(_BEACON, _BeaconState(info, taken))
    return replace(roll, terms=terms, info=info, round=taken)


def is_waiting(poll: Poll) -> bool:
    return _state(poll).waiting_at == poll.now


def go_on_without(poll: Poll, by: str, until: datetime) -> None:
    """End the wait, for every move made up to the time of the order."""
    poll.facts.put(_BEACON, replace(_state(poll), waiting_at=None, skip=_Skip(by, until)))
    poll.report(f"By order of {by}, the moves made up to {when(until)} are rolled for without the beacon.")


def names_the_beacon(argument: str) -> bool:
    return argument.lower().removeprefix("the ").startswith("beacon")


def skip_beacon(poll: Poll, by: str, argument: str) -> str:
    """The command. By the time that the timeline reaches one in a comment, it has been heeded or was not needed."""
    if not names_the_beacon(argument):
        raise Declined(f'The one thing that the bot can skip is the beacon: "{poll.bot_name}: skip beacon".')
    if is_waiting(poll):
        go_on_without(poll, by, poll.horizon)
    skip = _state(poll).skip
    if skip is None or skip.until < poll.now:
        raise Declined("No roll is waiting for the beacon, so there is nothing to skip.")
    return (
        f"The moves made up to {when(skip.until)} are rolled for without the beacon, and the dice log says so. "
        "Later moves will need it again."
    )
