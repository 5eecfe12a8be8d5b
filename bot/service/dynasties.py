"""Changing ledgers between two polls, as a handover or its undoing has asked."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from bot.config.dynasties import DynastyKeys, GameFiles
from bot.errors import Trouble, UsageError, log
from bot.game.dice_keys import DICE_KEYS
from bot.game.dice_log import LOG_STATE
from bot.game.handover import handover_of
from bot.game.old_house_rules import LEFT_BEHIND
from bot.game.orders import HANDED_OVER, HANDING_OVER, HEARD_ELSEWHERE, MODE, ChosenMode, Handover
from bot.game.watching import LAST_HEARD, live_posts
from bot.ledger.ledger import Ledger
from bot.ledger.notice import Notice
from bot.outbox.notices import send_notices
from bot.polling.poll import Poll
from parsers.blog.messages import Author
from parsers.names import fold, listed


@dataclass(frozen=True)
class NextDynasty:
    """A next dynasty, as it has been checked."""

    chosen: dict[str, Any]  # as in a Dynasty
    problems: list[str]  # with any, it cannot begin
    remarks: list[str]
    left_behind: list[str]  # the digests of old House Rules that do not fit


Check = Callable[[GameFiles, Poll, Handover], NextDynasty]


def earlier(config: Path) -> list[DynastyKeys]:
    """The closed dynasties, newest first."""
    return GameFiles(config).dynasties[-2::-1]


def see_to_handover(config: Path, poll: Poll, check: Check) -> bool:
    """Return whether the game now has another ledger. After a crash part of the way, this is just done again."""
    files, handover = GameFiles(config), handover_of(poll)
    if handover.step == "undone":
        _go_back(files, poll)
        return True
    checked = check(files, poll, handover)
    if checked.problems:
        _refuse(poll, handover, checked.problems)
        return False
    _begin(files, poll, handover, checked)
    return True


def _refuse(poll: Poll, handover: Handover, problems: list[str]) -> None:
    poll.facts.put(HANDING_OVER, replace(handover, step="named", problems=problems))
    lines = [
        f'The dynasty has not begun, since "{handover.tracker}" will not do.',
        listed(problems, "\n"),
        f'Mend that, and comment "{poll.bot_name}: tracker {handover.tracker}" again. '
        "Put a sentence of your own before it, or the blog may refuse the comment as a repeat.",
    ]
    poll.notify(_ref(poll, handover), handover.post, "\n".join(lines))
    poll.commit()
    send_notices(poll)


def _ref(poll: Poll, handover: Handover) -> str:
    return poll.ledger.ref_for(f"handover|{handover.tracker}|{poll.now.isoformat()}")


def _begin(files: GameFiles, poll: Poll, handover: Handover, checked: NextDynasty) -> None:
    used, path = _later_ledgers(files.home)
    with closing(Ledger(path)) as ledger:
        # Who is who passes on, so that no namesake can take a name in the first minutes.
        for account, name in poll.ledger.account_names().items():
            ledger.see_account(Author(account, name))
        for account, player in poll.ledger.bindings().items():
            ledger.bind(account, player)
        # Players go on commenting where they did. From here on, those posts are watched like any other.
        ledger.put(LAST_HEARD, dict.fromkeys([*poll.standing_posts, *live_posts(poll)], poll.now))
        _take_up_dice(used, ledger, handover.tracker)
        ledger.put(MODE, ChosenMode("advise", files.written.game.mode))
        ledger.put(HANDED_OVER, replace(handover, step="begun"))
        ledger.put(LEFT_BEHIND, checked.left_behind)
        if handover.post:
            welcome = _welcome(poll, handover, checked)
            ledger.add_notice(Notice(_ref(poll, handover), 0, handover.post, welcome, poll.now))
        ledger.commit()
    since = poll.now.replace(microsecond=0) + timedelta(seconds=1)  # the old ledger has heard all before
    named = str(files.written.bot.ledger.with_name(path.name))
    files.begin(checked.chosen | {"game.since": since.isoformat(), "bot.ledger": named})
    log.info('The dynasty of %s has begun on "%s", with the ledger %s.', handover.emperor, handover.tracker, path.name)


def _later_ledgers(home: Path) -> tuple[list[Path], Path]:
    """The numbered files beside the first dynasty's ledger, and a name for the next."""
    used: list[Path] = []
    while (path := home.with_name(f"{home.stem}-{len(used) + 2}{home.suffix}")).exists():
        used.append(path)
    return used, path


def _take_up_dice(others: list[Path], ledger: Ledger, tracker: str) -> None:
    """A handover that was undone has published a commitment for this tracker, and a second would look like cheating."""
    for path in others:
        with suppress(Trouble), closing(Ledger(path, "read")) as other:  # it may be no ledger
            came, keys, state = other.get(HANDED_OVER), other.get(DICE_KEYS), other.get(LOG_STATE)
            if came and keys and state and (came.step, fold(came.tracker)) == ("undone", fold(tracker)):
                ledger.put(DICE_KEYS, keys)
                ledger.put(LOG_STATE, state)


def _welcome(poll: Poll, handover: Handover, checked: NextDynasty) -> str:
    bot = poll.bot_name
    lines = [
        f'The dynasty of {handover.emperor} has begun, with the tracker "{handover.tracker}".',
        *checked.remarks,
        f'The bot only advises until the Emperor comments "{bot}: mode referee". '
        f'Until its first ruling, "{bot}: undo handover" takes all this back.',
    ]
    return "\n".join(lines)


def _go_back(files: GameFiles, poll: Poll) -> None:
    if not files.dynasties:
        raise UsageError(
            f"The handover to the ledger {files.home} is undone. Give the config the last dynasty's again."
        )
    with closing(Ledger(files.home.with_name(files.dynasties[-2].ledger))) as old:
        old.put(HANDING_OVER, Handover())
        old.put(HEARD_ELSEWHERE, poll.now)
        old.commit()
    files.go_back()
    log.info("The handover is undone, and the ledger %s is in use again.", old.path)
