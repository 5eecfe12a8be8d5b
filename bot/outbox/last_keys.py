"""Revealing the last keys of a ledger that no longer polls, from the game that follows it."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

from bot.dice.log import log_title
from bot.engine.hidden import RETIRED
from bot.errors import Trouble, log
from bot.game.dice_keys import DICE_KEYS, dice_keys
from bot.game.dice_log import LOG_STATE, LogState
from bot.game.history import NOW, ORIGIN
from bot.ledger.facts import Fact
from bot.ledger.ledger import Ledger
from bot.outbox.dice_pages import LogPages, lacking
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page
from bot.sites.protocols import SiteError

_DAY = timedelta(days=1)
# The files beside this ledger that may still owe keys, each with the day that it was last looked at.
_EARLIER_LEDGERS = Fact("earlier ledgers", dict[str, date])


def reveal_earlier_ledgers(poll: Poll) -> None:
    """Once a day, see to the ledgers that were in this one's folder when it began."""
    own, today = poll.ledger.path, poll.now.date()
    if own is None:
        return
    known = poll.facts.get(_EARLIER_LEDGERS)
    if known is None:
        beside = [path for path in own.parent.glob("*") if path.suffix == own.suffix and path.name != own.name]
        known = {path.name: date.min for path in beside if path.is_file()}
    elif all(tried >= today for tried in known.values()):
        return
    owing = {name: today for name in known if not reveal_last_keys(poll, own.with_name(name))}
    poll.facts.put(_EARLIER_LEDGERS, owing)
    poll.commit()


def reveal_last_keys(poll: Poll, path: Path) -> bool:
    """Publish what the ledger at `path` owes its dice log, and say whether it owes no more. The file is only read.

    It must be retired, or have stood still for a day. A key waits until its day is over by `poll`'s timeline.
    """
    try:
        with closing(Ledger(path, "read")) as ledger:
            return _reveal(poll, ledger)
    except SiteError as error:
        poll.report(f"The last dice keys of the ledger {path.name} could not be revealed yet. {error}")
        return False
    except (Trouble, sqlite3.Error) as error:
        log.debug("No keys are revealed for %s. %s", path, error)  # most likely it is no ledger
        return True


def _reveal(poll: Poll, ledger: Ledger) -> bool:
    keys, origin, reached = ledger.get(DICE_KEYS), ledger.get(ORIGIN), ledger.get(NOW)
    if not (keys and origin and reached) or keys.seed == dice_keys(poll.facts).seed:
        return True
    if not (keys.unrevealed or ledger.rolls(unlogged=True)):
        return True
    # A ledger from a backup may owe a key for rolls that only its log has.
    last_day = max([keys.unrevealed or date.min, *(roll.day for roll in ledger.rolls() if not roll.roll.die.secret)])
    has_ended = ledger.cells.get(RETIRED) is not None or poll.now - reached >= _DAY
    if not has_ended or last_day >= poll.now.date():
        return False
    services, state = poll.services, ledger.get(LOG_STATE) or LogState()
    home = state.home or log_title(services.wiki_user, origin.tracker)
    pages = LogPages(services.wiki, home, state, keys.chain, whole=True)
    logged, revealed = pages.contents()
    is_on_this_wiki = any(keys.chain.commitment in page.text for page in pages.pages)
    # The keys may be out already, as when this file is a backup of a game that went on.
    if is_on_this_wiki and (revealed or date.min) < last_day:
        check_stop_page(services)
        pages.restore(poll.report)
        pages.add(lacking(ledger.rolls(unlogged=True), logged), last_day, state.terms)
    return True
