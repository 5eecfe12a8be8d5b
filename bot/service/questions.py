"""Questions about a game, none of which changes it."""

import json
from pathlib import Path

from bot.engine.audience import EMPEROR, PUBLIC
from bot.errors import UnknownName, UsageError
from bot.game.players import player_named
from bot.game.secrets import column_named, private_values
from bot.game.services import Progress
from bot.reports.explain import entry_for, explain
from bot.reports.read_back import show_rules
from bot.reports.rules import describe_rules
from bot.reports.status import status_of
from bot.reports.status_layout import status_text, tallies_text
from bot.service.dynasties import earlier
from bot.service.snapshots import game_on_the_wiki, recount
from bot.service.startup import open_services, open_view
from bot.service.trial import try_move


def status(config: Path, *, as_json: bool) -> str:
    with open_view(config) as view:
        found = status_of(view)
        return json.dumps(found.as_json(), indent=2) if as_json else status_text(found, view.bot_name)


def explanation(config: Path, ref: str, *, with_secrets: bool) -> list[str]:
    """Of a ruling in this dynasty, or else in an earlier one."""
    audience, unknown = EMPEROR if with_secrets else PUBLIC, []
    for ledger in [None, *(each.ledger for each in earlier(config))]:
        try:
            with open_view(config, ledger) as view:
                return explain(view, entry_for(view, ref, audience), audience)
        except (UnknownName, UsageError) as error:  # the second, if a closed ledger has been taken away
            unknown.append(error)
    raise unknown[0]


def secrets(config: Path, player: str | None, name: str | None) -> list[str]:
    """The private values, for the Emperor: all of them, one player's, or just one."""
    with open_view(config) as view:
        whose = None if player is None else player_named(player, view.state().players())
        which = None if name is None else column_named(view, name)
        lines = [
            f"{owner}: {header} {text}"
            for owner, cells in private_values(view, EMPEROR).items()
            for header, text in cells.items()
            if whose in (None, owner) and which in (None, header)
        ]
    return lines or [f"{whose} has no {which or 'private values'}." if whose else "Nobody has any private values."]


def tallies(config: Path, progress: Progress, *, as_json: bool) -> str:
    with open_services(config, "copy") as services:
        services.progress = progress
        counts = recount(services)
    return json.dumps([each.as_json() for each in counts], indent=2) if as_json else tallies_text(counts)


def rules(config: Path) -> list[str]:
    with open_services(config, "copy") as services:
        return describe_rules(game_on_the_wiki(services))


def rules_shown(config: Path, name: str) -> list[str]:
    with open_services(config, "copy") as services:
        return show_rules(game_on_the_wiki(services), name)


def trial(config: Path, player: str, words: str) -> list[str]:
    with open_services(config, "copy") as services:
        return try_move(game_on_the_wiki(services), player, words)
