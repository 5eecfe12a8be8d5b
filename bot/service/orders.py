"""Orders that change a running game. Each takes its turn between two polls."""

import time
from collections.abc import Callable
from pathlib import Path

from bot.engine.audience import EMPEROR, PUBLIC
from bot.errors import Trouble
from bot.game.secrets import secret_columns
from bot.game.services import Progress
from bot.polling.poll import Poll
from bot.reports.explain import entry_for, standing_of
from bot.reports.ruling_view import shown_to
from bot.reports.status import detail_of
from bot.rulings.commands import OPERATOR, OVERRIDES, Actor, Command, obey
from bot.rulings.overrides import undo_key
from bot.rulings.secrets import queue_private
from bot.service.poll import run_poll
from bot.service.startup import open_for_orders


def give_order(
    config: Path, verb: str, argument: str, say: Callable[[str], None], progress: Progress, actor: Actor = OPERATOR
) -> None:
    """Catch up, carry out a command, and finish what it sets off. `say` is told the outcome as soon as it is safe."""
    command, is_given = Command(actor, verb, argument), False

    def give(poll: Poll) -> None:
        nonlocal is_given
        outcome = obey(poll, command)
        poll.commit()
        is_given = True
        say(outcome)

    def give_if_caught_up(poll: Poll) -> None:
        if not poll.ledger.next_item() and not any(page.ahead for page in poll.pages.values()):
            give(poll)

    with open_for_orders(config) as services:
        services.progress = progress
        try:
            poll = run_poll(services, give_if_caught_up)
            if not is_given:
                # What was written in the last few seconds is past the horizon, and must come before the command.
                time.sleep(services.config.bot.margin.total_seconds())
                poll = run_poll(services, give)
        except Trouble as trouble:
            if is_given:
                raise Trouble(f"The command is recorded, and the next poll finishes it. {trouble}") from None
            raise
        if verb in OVERRIDES and (result := _result_of(poll, command)):
            say(result)


def _result_of(poll: Poll, command: Command) -> str:
    """Where an overridden ruling, or the one that undoes it, now stands."""
    entry = entry_for(poll, command.ref, EMPEROR)
    ruling = shown_to(PUBLIC, poll.ledger.entry(poll.ledger.ref_for(undo_key(entry))) or entry, poll)
    if ruling.stage == "dismissed" or not entry.is_known_to(PUBLIC):
        return ""
    return f"{ruling.ref} ({ruling.label}) is {standing_of(ruling)}. {detail_of(poll, ruling)}".rstrip()


def set_private(config: Path, player: str, name: str | None, value: str) -> None:
    """Record what a player has told the Emperor. With no `name`, it is for each of their secret values."""
    with open_for_orders(config) as services:
        poll = Poll(services)
        given = dict.fromkeys(secret_columns(poll) if name is None else [name], value)
        queue_private(poll, player, given, services.wiki.latest([services.config.game.tracker]).horizon)
