"""Noticing another copy of the bot that runs the same game with a ledger of its own.

Each copy signs the status page. When one finds that another has written over its signature, the later one stops.
"""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.errors import UsageError
from bot.ledger.facts import Fact
from bot.polling.poll import Poll
from bot.sites.protocols import Revision
from parsers.names import fold

_SIGNATURE = re.compile(r"<!-- game (\w+), copy (\w+), since (\d{1,11}) -->\Z")


@dataclass(frozen=True, order=True)
class Claim:
    since: datetime  # when this copy first signed the page
    copy: str


CLAIM = Fact("claim", Claim)


def signature(poll: Poll) -> str:
    """What ends this copy's status page."""
    if not poll.services.copy_id:
        return ""
    claim = _own_claim(poll) or Claim(poll.now.replace(microsecond=0), poll.services.copy_id)
    poll.facts.put(CLAIM, claim)
    return f"\n<!-- game {_game_id(poll)}, copy {claim.copy}, since {claim.since.timestamp():.0f} -->"


def check_claim(poll: Poll, page: Revision) -> None:
    """Look at a revision of the status page that this copy has no record of. Raise UsageError if it must stop."""
    ours, signed = _own_claim(poll), _SIGNATURE.search(page.text or "")
    if not ours or not signed or fold(page.user) != fold(poll.services.wiki_user):
        return
    game, copy, since = signed.groups()
    if game != _game_id(poll) or copy == ours.copy:
        return
    if Claim(datetime.fromtimestamp(int(since), UTC), copy) < ours:
        raise UsageError(
            "Another copy of nomicbot is running this game with a ledger of its own, and was there first. This one "
            "stops, or moves would be ruled on twice. If the other has been shut down for good, blank the wiki "
            f"page {poll.services.status_page} and start this one again."
        )
    poll.report("A second copy of the bot was started on this game, with another ledger. It stops when it sees this.")


def _own_claim(poll: Poll) -> Claim | None:
    """A ledger that has been taken to another machine has yet to make one there."""
    claim = poll.facts.get(CLAIM)
    return claim if claim and claim.copy == poll.services.copy_id else None


def _game_id(poll: Poll) -> str:
    return hashlib.sha256(fold(poll.config.game.tracker).encode()).hexdigest()[:8]
