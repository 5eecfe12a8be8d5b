"""The doctor's checks of the bot's account on the wiki."""

from contextlib import suppress

from bot.game.services import Services
from bot.polling.stop import Stopped, check_stop_page
from bot.reports.status_layout import link
from bot.setup.checklist import Checklist
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.protocols import Conflict, Missing, SaveRefused
from parsers.names import listed

# The two edits are far apart, so that MediaWiki could merge them.
_SANDBOX = "First line: {}\n\nThe command nomicbot doctor tests saving here.\n\nNothing else uses it.\n\nLast line: {}"


def check_rights(out: Checklist, services: Services, wiki: MediaWiki) -> None:
    game = services.config.game
    if obstacle := wiki.rights(game.tracker):
        out.trouble(f'The bot cannot edit "{game.tracker}". {obstacle}', vital=game.mode == "referee")
    else:
        out.ok(f'It may edit "{game.tracker}".')
    own = [services.status_page, services.dice_page] if services.config.bot.status_page else [services.dice_page]
    for title in own:
        if obstacle := wiki.rights(title):
            out.trouble(f"The bot cannot write its page {title}. {obstacle}")
            return
    out.ok(f"It may write {listed(own, ' and ')}.")


def check_stop(out: Checklist, services: Services) -> bool:
    """Whether the bot may write."""
    try:
        check_stop_page(services)
    except Stopped:
        out.fail(f"{services.stop_page} has text, so the bot writes nothing.", "Blank that page, once it should go on.")
        return False
    out.ok(f"{services.stop_page} is blank. Any text on that page stops the bot.")
    return True


def check_stale_save(out: Checklist, services: Services) -> None:
    wiki, title = services.wiki, services.own_page("Sandbox")
    existing = None
    with suppress(Missing):
        existing = wiki.read(title)
    base = wiki.save(title, _SANDBOX.format("old", "old"), existing, "Write test: a page to start from")
    wiki.save(title, _SANDBOX.format("new", "old"), base, "Write test: an edit that must survive")
    try:
        wiki.save(title, _SANDBOX.format("old", "new"), base, "Write test: a stale save, which should be refused")
    except Conflict:
        out.ok(f"A stale save was refused on {title}, so the bot never saves over an edit that it has not seen.")
        return
    is_strict = services.config.wiki.strict_saves
    out.fail(
        f"The wiki took a stale save on {title}, so the bot could act on values that a player has just changed.",
        "Keep to advise mode on this wiki." if is_strict else "Take `strict_saves = false` out of [wiki].",
    )


def check_links(out: Checklist, services: Services) -> None:
    """The status page links to posts and to diffs, and a captcha or a spam filter looks at just such links."""
    if not services.config.bot.status_page:
        return
    wiki, title = services.wiki, services.own_page("Sandbox")
    base = wiki.read(title)  # as the test of a stale save left it, with no links, so these are new ones
    links = [link(f"{services.config.blog.url}/", "the blog"), link(wiki.diff_url(base.id), "a diff")]
    try:
        wiki.save(title, f"{base.text}\n\n{' '.join(links)}", base, "Write test: links like the status page's")
    except SaveRefused as refusal:
        out.fail(
            f"The wiki refuses links like those on the status page. {str(refusal).partition('; ')[0]}.",
            'Ask an admin of the wiki to put the bot in the group "bot", and to allow links to the blog.',
        )
    else:
        out.ok("The wiki takes links like those on the status page.")
