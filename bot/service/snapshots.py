"""Reading the sites as they are now, in a silent dry run. The ledger must be a copy."""

from dataclasses import replace

from bot.engine.dice import low_dice
from bot.game.history import ORIGIN
from bot.game.services import Services
from bot.inbox.messages import REREAD
from bot.polling.poll import Poll
from bot.reports.tallies import open_tallies
from bot.rulings.hand_edits import reach_revision
from bot.service.poll import read_wiki, run_poll
from bot.votes import Tally


def recount(services: Services) -> list[Tally]:
    """The votes as the blog shows them now, whatever the bot has seen."""
    config, ledger = services.config, services.ledger
    game = config.game.model_copy(update={"packs": (*config.game.packs, "votes")})
    for record in ledger.threads():
        if record.post.status == "open":  # due to be read again, since an edited vote shows in no comment count
            ledger.put_thread(replace(record, read_to=record.read_to - REREAD))
    reader = replace(services, config=config.model_copy(update={"game": game}), fixed_dice=low_dice)
    reader.preview = lambda text: None
    poll = run_poll(reader)
    poll.move_to(poll.horizon + config.bot.margin)  # a count is not a ruling, and need not wait for stragglers
    return open_tallies(poll)


def game_on_the_wiki(services: Services) -> Poll:
    """The game with every edit taken in, even one saved a moment ago."""
    services.preview = lambda text: None
    is_beginning = services.ledger.get(ORIGIN) is None and not services.config.game.since
    poll = read_wiki(services)
    while pages := [page for page in poll.pages.values() if page.ahead]:
        page = min(pages, key=lambda page: (page.ahead[0].time, page.ahead[0].id))
        poll.move_to(page.ahead[0].time)
        if is_beginning:  # a first run would trust every page as it stands
            page.reach(page.ahead.popleft())
        else:
            reach_revision(poll, page)
    assert poll.latest
    poll.move_to(poll.latest.horizon + services.config.bot.margin)
    return poll
