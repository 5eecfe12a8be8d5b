"""When the game is paused."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta

from bot.config.model import hiatus_days
from parsers.blog.messages import Post

FOREVER = datetime.max.replace(tzinfo=UTC)


def _spans(at: datetime, dates: Sequence[str], declarations: Sequence[Post]) -> Iterator[tuple[datetime, datetime]]:
    for post in declarations:
        yield post.time, FOREVER if post.status == "open" else post.resolved or post.time
    for span in dates:
        for year in (at.year - 1, at.year):
            first, last = hiatus_days(span, year)
            yield datetime.combine(first, time(), UTC), datetime.combine(last + timedelta(days=1), time(), UTC)


def play_resumes(at: datetime, dates: Sequence[str], declarations: Sequence[Post]) -> datetime:
    """`at` itself outside a Hiatus; otherwise its end, which is FOREVER while a Declaration of Victory is open."""
    latest = at + timedelta(days=800)  # dates that cover the whole year never end
    while at < latest:
        ends = [end for start, end in _spans(at, dates, declarations) if start <= at < end]
        if not ends:
            return at
        at = max(ends)
    return FOREVER
