"""The stop page: while it has any text, the bot writes nothing."""

from bot.game.history import STOP_PAGE
from bot.game.services import Services
from bot.sites.protocols import Latest, Missing


class Stopped(Exception):
    """The poll ends here, and a later one catches up."""


def check_stop_page(services: Services, latest: Latest | None = None) -> None:
    """Raise Stopped if the page has text. It is read only when it has changed."""
    title = services.stop_page
    revision = (latest or services.wiki.latest([title])).ids.get(title)
    seen, text = services.ledger.get(STOP_PAGE) or (None, "")
    if revision != seen:
        try:
            text = (services.wiki.read(title).text or "").strip()[:200] if revision else ""
        except Missing:
            text = ""
        services.ledger.put(STOP_PAGE, (revision, text))
        services.ledger.commit()
    if text:
        raise Stopped(f"The page {title} has text, so the bot writes nothing. Blank it to let the bot catch up.")
