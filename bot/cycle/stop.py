"""The stop page: while it has any text, the bot writes nothing."""

from bot.cycle.referee import Referee
from bot.sites.protocols import Latest, Missing


class Stopped(Exception):
    """The poll ends here, and a later one catches up."""


def check_stop_page(referee: Referee, latest: Latest | None = None) -> None:
    """Raise Stopped if the page has text. It is read only when it has changed."""
    title = referee.stop_page
    revision = (latest or referee.wiki.latest([title])).ids.get(title)
    seen, text = referee.ledger.fact("stop", tuple[int | None, str]) or (None, "")
    if revision != seen:
        try:
            text = (referee.wiki.read(title).text or "").strip()[:200] if revision else ""
        except Missing:
            text = ""
        referee.ledger.set_fact("stop", tuple[int | None, str], (revision, text))
        referee.ledger.commit()
    if text:
        raise Stopped(f"The page {title} has text, so the bot writes nothing. Blank it to let the bot catch up.")
