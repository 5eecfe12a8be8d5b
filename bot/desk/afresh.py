"""Reading the sites as they are now, in a silent dry run. The referee must have a copy of the ledger."""

from dataclasses import replace

from bot.cycle.context import Cycle, Origin
from bot.cycle.edits import reach_revision
from bot.cycle.poll import poll, read_wiki
from bot.cycle.referee import Referee
from bot.cycle.threads import REREAD
from bot.desk.tallies import open_tallies
from bot.engine.dice import low_dice
from bot.votes import Tally


def recount(referee: Referee) -> list[Tally]:
    """The votes as the blog shows them now, whatever the bot has seen."""
    config, ledger = referee.config, referee.ledger
    game = config.game.model_copy(update={"packs": (*config.game.packs, "votes")})
    for record in ledger.threads():
        if record.post.status == "open":  # due to be read again, since an edited vote shows in no comment count
            ledger.put_thread(replace(record, read_to=record.read_to - REREAD))
    reader = replace(referee, config=config.model_copy(update={"game": game}), fixed_dice=low_dice)
    reader.preview = lambda text: None
    cycle = poll(reader)
    cycle.move_to(cycle.horizon + config.bot.margin)  # a count is not a ruling, and need not wait for stragglers
    return open_tallies(cycle)


def game_on_the_wiki(referee: Referee) -> Cycle:
    """The game with every edit taken in, even one saved a moment ago."""
    referee.preview = lambda text: None
    is_beginning = referee.ledger.fact("origin", Origin) is None and not referee.config.game.since
    cycle = read_wiki(referee)
    while pages := [page for page in cycle.pages.values() if page.ahead]:
        page = min(pages, key=lambda page: (page.ahead[0].time, page.ahead[0].id))
        cycle.move_to(page.ahead[0].time)
        if is_beginning:  # a first run would trust every page as it stands
            page.reach(page.ahead.popleft())
        else:
            reach_revision(cycle, page)
    assert cycle.latest
    cycle.move_to(cycle.latest.horizon + referee.config.bot.margin)
    return cycle
