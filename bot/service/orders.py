"""Orders that change a running game. Each takes its turn between two polls."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bot.engine.audience import EMPEROR, PUBLIC
from bot.errors import Declined, Trouble
from bot.game.orders import GIVEN, GivenCommand
from bot.game.secrets import secret_columns
from bot.game.services import Progress
from bot.game.view import GameView
from bot.polling.poll import Poll
from bot.reports.explain import entry_for, standing_of
from bot.reports.ruling_view import shown_to
from bot.reports.status import detail_of
from bot.rulings.actors import OPERATOR, Actor, Command, actor_for
from bot.rulings.commands import OVERRIDES, obey
from bot.rulings.secrets import queue_private
from bot.service.poll import run_poll
from bot.service.startup import open_for_orders, open_view
from bot.sites.protocols import Missing
from parsers.wiki.text import escape, escape_summary


def give_order(
    config: Path, verb: str, argument: str, say: Callable[[str], None], progress: Progress, actor: Actor = OPERATOR
) -> None:
    """Catch up, carry out a command, and finish what it sets off. `say` is told the outcome as soon as it is safe."""
    command, is_given = Command(actor, verb, argument), False

    def give(poll: Poll) -> None:
        nonlocal is_given
        outcome = obey(poll, with_present_rights(poll, command))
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


def give_command(config: Path, command: Command) -> list[str]:
    """`give_order`, for someone who waits for all that it has to say."""
    said: list[str] = []
    give_order(config, command.verb, command.argument, said.append, lambda task, done, total: None, command.actor)
    return said


def with_present_rights(view: GameView, command: Command) -> Command:
    player = command.actor.player
    return replace(command, actor=actor_for(view, player)) if player else command


def given_commands(view: GameView) -> list[GivenCommand]:
    """Newest first."""
    return (view.facts.get(GIVEN) or [])[::-1]


def stop(config: Path, actor: Actor, reason: str = "") -> str:
    """Write the stop page, whose history keeps who did. It does not wait for a poll to end."""
    text = escape(f"Stopped by {actor.name}. {' '.join(reason.split())[:200]}".strip())
    _write_stop_page(config, actor, text, f"Stopped by {actor.name}")
    return "The bot is stopped: it writes nothing until it is resumed."


def resume(config: Path, actor: Actor) -> str:
    _write_stop_page(config, actor, "", f"Resumed by {actor.name}")
    return "The bot is resumed, and catches up at its next poll."


def _write_stop_page(config: Path, actor: Actor, text: str, summary: str) -> None:
    with open_view(config) as view:
        if not (actor_for(view, actor.player) if actor.player else actor).has_power:
            raise Declined("Only the Emperor or an admin may stop or resume the bot.")
        wiki, title, base = view.services.wiki, view.services.stop_page, None
    with suppress(Missing):
        base = wiki.read(title)
    is_stopped = bool(base and (base.text or "").strip())
    if is_stopped != bool(text):
        wiki.save(title, text, base, escape_summary(summary))


def _result_of(poll: Poll, command: Command) -> str:
    """Where an overridden ruling, or the one that undoes it, now stands."""
    entry = entry_for(poll, command.ref, EMPEROR)
    ruling = shown_to(PUBLIC, poll.ledger.entry(poll.ledger.ref_for(entry.undo_key)) or entry, poll)
    if ruling.stage == "dismissed" or not entry.is_known_to(PUBLIC):
        return ""
    return f"{ruling.ref} ({ruling.label}) is {standing_of(ruling)}. {detail_of(poll, ruling)}".rstrip()


def set_private(config: Path, player: str, name: str | None, value: str) -> None:
    """Record what a player has told the Emperor. With no `name`, it is for each of their secret values."""
    with open_for_orders(config) as services:
        poll = Poll(services)
        given = dict.fromkeys(secret_columns(poll) if name is None else [name], value)
        queue_private(poll, player, given, services.wiki.latest([services.config.game.tracker]).horizon)
