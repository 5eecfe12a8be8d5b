"""The Emperor's desk: `status`, `explain`, `undo`, `approve`, `dismiss` and `tally`."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.app import DEFAULT_CONFIG, AsJson, ConfigFile, app, progress_bars, say

if TYPE_CHECKING:
    from bot.cycle.context import Cycle

Ref = Annotated[str, typer.Argument(help="A ruling's reference, such as K7F2QD.")]


@app.command()
def status(config: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """Show the state of play as of the bot's last poll, and what needs the Emperor."""
    from bot.cycle.context import Cycle
    from bot.desk.layout import status_text
    from bot.desk.status import status_of
    from bot.startup import open_referee

    with open_referee(config, copy=True) as referee:
        found = status_of(cycle := Cycle(referee))
        say(json.dumps(found.as_json(), indent=2) if as_json else status_text(found, cycle.bot_name))


@app.command()
def explain(
    ref: Ref,
    config: ConfigFile = DEFAULT_CONFIG,
    secrets: Annotated[bool, typer.Option("--secrets", help="Show secret values and rolls too.")] = False,
) -> None:
    """Show a ruling's working: the message, what it saw, each check, the rolls and the changes."""
    from bot.cycle.context import Cycle
    from bot.desk.explain import explain
    from bot.desk.overrides import entry_for
    from bot.startup import open_referee

    with open_referee(config, copy=True) as referee:
        cycle = Cycle(referee)
        say(*explain(cycle, entry_for(cycle, ref), secrets=secrets))


@app.command()
def undo(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Take back an accepted ruling. Later rulings stand."""
    from bot.desk import overrides

    _override(config, overrides.undo, ref)


@app.command()
def approve(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Release a held move, or uphold a rejected one."""
    from bot.desk import overrides

    _override(config, overrides.approve, ref)


@app.command()
def dismiss(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Drop a held move, and leave the tracker as it is."""
    from bot.desk import overrides

    _override(config, overrides.dismiss, ref)


def _override(config: Path, act: Callable[["Cycle", str], str], ref: str) -> None:
    from bot.cycle.context import Cycle
    from bot.cycle.poll import poll
    from bot.desk.explain import standing_of
    from bot.desk.overrides import entry_for
    from bot.desk.status import detail_of
    from bot.errors import Trouble
    from bot.startup import open_for_orders

    given: list[str] = []

    def give(cycle: Cycle) -> None:
        outcome = act(cycle, ref)
        cycle.commit()
        given.append(outcome)
        say(outcome)

    def give_if_caught_up(cycle: Cycle) -> None:
        if not cycle.ledger.next_item() and not any(page.ahead for page in cycle.pages.values()):
            give(cycle)

    with open_for_orders(config) as referee, progress_bars() as referee.progress:
        try:
            cycle = poll(referee, give_if_caught_up)
            if not given:
                # What was written in the last few seconds is past the horizon, and must come before the command.
                time.sleep(referee.config.bot.margin.total_seconds())
                cycle = poll(referee, give)
        except Trouble as trouble:
            if given:
                raise Trouble(f"The command is recorded, and the next poll finishes it. {trouble}") from None
            raise
        entry = entry_for(cycle, ref)
        entry = referee.ledger.entry(referee.ledger.ref_for(f"undo|{entry.ref}")) or entry
        if entry.stage != "dismissed":
            say(f"{entry.ref} ({entry.label}) is {standing_of(entry)}. {detail_of(cycle, entry)}".rstrip())


@app.command()
def tally(config: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """Count the votes on each open proposal, Call for Judgment and Declaration of Victory."""
    from bot.desk.afresh import recount
    from bot.desk.layout import tallies_text
    from bot.startup import open_referee

    with open_referee(config, copy=True) as referee, progress_bars() as referee.progress:
        tallies = recount(referee)
    say(json.dumps([each.as_json() for each in tallies], indent=2) if as_json else tallies_text(tallies))
