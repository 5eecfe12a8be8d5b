"""The pages under the bot's user page that it rewrites whole."""

from bot.game.services import Services
from bot.polling.stop import check_stop_page
from bot.sites.protocols import Missing, Revision


def may_keep_pages(services: Services) -> bool:
    is_wanted = services.config.bot.status_page and bool(services.wiki.user)
    return is_wanted and not services.preview and not services.is_stopping()


def overwrite(services: Services, title: str, text: str, summary: str) -> Revision:
    """Raises Stopped, or a SiteError."""
    check_stop_page(services)
    try:
        base = services.wiki.read(title)
    except Missing:
        base = None
    return services.wiki.save(title, text, base, summary)
