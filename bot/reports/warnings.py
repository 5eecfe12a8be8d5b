"""What the status warns of: trouble that holds no move, and that the Emperor would not otherwise hear of."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain

from bot.engine.state import when
from bot.game.history import FAILURE, FINDINGS, WAITING
from bot.game.term_renames import RENAMES
from bot.game.view import WATCH, GameView
from bot.game.watching import let_go, live_posts
from bot.reports.wording import no_standing_post, quoted

_Warnings = Iterator[tuple[str, str]]  # each with an address to look at, or ""
_TROUBLE_SHOWN = timedelta(days=1)
_RULINGS_LOOKED_AT = 20


def warnings_of(view: GameView) -> _Warnings:
    return chain(_unfinished(view), _cut_threads(view), _findings(view), _unsent(view), _threads_let_go(view))


def _unfinished(view: GameView) -> _Warnings:
    if reason := view.facts.get(WAITING):
        yield f"The bot is waiting at {when(view.now)}, and rules on nothing later. {reason}", ""
    for rename in view.facts.get(RENAMES) or []:
        if pages := ", ".join(rename.owed):
            yield f'The rename of "{rename.old}" to "{rename.new}" has not reached {pages}: run it again.', ""


def _cut_threads(view: GameView) -> _Warnings:
    recent = {record.post.id: record for record in view.ledger.threads(view.now - WATCH)}
    older = sorted({*view.kept_posts(), *live_posts(view)} - recent.keys())
    for record in [*recent.values(), *map(view.ledger.thread, older)]:
        if record and not record.complete and not record.gone:
            title = quoted(record.post.title)
            text = f"The blog does not show all the comments on {title}, so moves may be missed. Start a new thread."
            yield text, record.post.url


def _findings(view: GameView) -> _Warnings:
    for finding in reversed(view.facts.get(FINDINGS) or []):
        if finding.time >= view.now - WATCH:
            diff = view.services.wiki.diff_url(finding.revision) if finding.revision else ""
            yield f"{when(finding.time)}: {finding.text}", diff
    failure = view.facts.get(FAILURE)
    if failure and failure.ended and view.now - failure.ended < _TROUBLE_SHOWN:
        yield f"A poll failed after {when(failure.time)}, and the bot has since caught up. {failure.text}", ""


def _unsent(view: GameView) -> _Warnings:
    """What the blog should have heard from the bot, and has not."""
    ledger = view.ledger
    if waiting := ledger.notices("waiting"):
        count = "1 notice is" if len(waiting) == 1 else f"{len(waiting)} notices are"
        yield f"{count} waiting to appear on the blog, starting with {waiting[0].marker}.", ""
    for notice in reversed(ledger.notices("unseen")):
        if notice.time >= view.now - WATCH:
            thread = ledger.thread(notice.post)
            text = (
                f"The notice {notice.marker} was sent but never appeared. It may await moderation, or the blog may "
                f"have refused it. It says: {' '.join(notice.text.split())}"
            )
            yield text, thread.post.url if thread else ""
    if not view.standing_posts and any(entry.kind == "rule" for entry in ledger.recent_entries(_RULINGS_LOOKED_AT)):
        yield no_standing_post(view.bot_name), ""


def _threads_let_go(view: GameView) -> _Warnings:
    for post, time in let_go(view):
        text = (
            f"The bot stopped watching {quoted(post.title)} at {when(time)}, after {WATCH.days} days with no "
            "comment. Moves made there no longer count: start a new post."
        )
        yield text, post.url
