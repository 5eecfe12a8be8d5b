"""`nomicbot rules show`."""

from pathlib import Path

from bot.reports.read_back import show_rules
from bot.service.snapshots import game_on_the_wiki
from bot.service.startup import open_services


def rules_shown(config: Path, name: str) -> list[str]:
    with open_services(config, "copy") as services:
        return show_rules(game_on_the_wiki(services), name)
