"""Counting the votes as the blog shows them now, whatever the bot has seen."""

from dataclasses import replace

from bot.cycle.gather import REREAD
from bot.cycle.poll import poll
from bot.cycle.referee import Referee
from bot.desk.tallies import open_tallies
from bot.engine.dice import low_dice
from bot.votes import Tally


def recount(referee: Referee) -> list[Tally]:
    """A silent dry run, so the referee must have a copy of the ledger."""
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
