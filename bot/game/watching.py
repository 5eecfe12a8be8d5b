"""Which threads are watched. One lives until a week passes with no player's message on it."""

from datetime import datetime

from bot.game.view import WATCH, GameView
from bot.ledger.facts import Fact
from parsers.blog.messages import VOTABLE, Post

# By post, the last message that came before any week of silence. A post is forgotten a week after it is let go.
LAST_HEARD = Fact("last heard", dict[str, datetime])


def is_watched(view: GameView, post: str, at: datetime) -> bool:
    """Whether a move made on a post at that time counts."""
    record = view.ledger.thread(post)
    if (record and at <= record.post.time + WATCH) or post in view.kept_posts():
        return True
    heard = _last_heard(view).get(post)
    return heard is not None and at <= heard + WATCH


def live_posts(view: GameView) -> list[str]:
    """Those that have had a message in the past week, and never a week without one."""
    return [post for post, heard in _last_heard(view).items() if view.now <= heard + WATCH]


def let_go(view: GameView) -> list[tuple[Post, datetime]]:
    """The threads with moves on them that the bot stopped watching in the past week, and when. Newest first."""
    kept, ended = view.kept_posts(), []
    for post, heard in _last_heard(view).items():
        if view.now - WATCH <= heard + WATCH < view.now and post not in kept:
            record = view.ledger.thread(post)
            if record and not record.gone and record.post.category not in VOTABLE and view.ledger.has_rulings(post):
                ended.append((record.post, heard + WATCH))
    return sorted(ended, key=lambda pair: pair[1], reverse=True)


def _last_heard(view: GameView) -> dict[str, datetime]:
    return view.facts.get(LAST_HEARD) or {}
