"""A small Python pack for an author to start from, with its tracker and its cases."""

import re
from pathlib import Path

from bot.config.packs import BUILT_IN
from bot.errors import UsageError

_PACK = '''\
"""The NAME pack. The manual's page "Python packs" describes all of bot.api."""

from bot.api import Game, Number, Pack, Player, Setting, Text, daily


class Rules(Game):
    # It follows these words in the Ruleset section Foraging, and can be set under [packs.NAME] in the config.
    forage_cost = Setting(2, "Foraging", "spend {n} Energy")


class Gnome(Player):
    """A row of the table whose first header is Gnome."""

    location = Text()
    energy = Number(high=10)
    berries = Number()


pack = Pack("NAME", Rules, [Gnome])


@pack.action("I forage", rule="Foraging", limit=daily, examples=["I forage"], aliases=["Foraging"])
def forage(game: Rules, gnome: Gnome) -> None:
    game.require(gnome.location == "Forest", f"{gnome} is in the {gnome.location}, not the Forest.")
    gnome.energy -= game.forage_cost
    gnome.berries += game.roll(6)


@pack.action("I give {amount} Berries to {friend}", examples=["I give 2 Berries to Nettle"])
def give(game: Rules, gnome: Gnome, amount: int, friend: Gnome) -> None:
    game.require(friend.location == gnome.location, f"{friend} is in the {friend.location}, not here.")
    gnome.berries -= amount
    friend.berries += amount
'''

_TRACKER = """\
{| class="wikitable sortable"
! Gnome !! Location !! Energy !! Berries
|-
| Moss || Forest || 4 || 3
|-
| Nettle || Forest || 1 || 9
|-
| Oak || Burrow || 6 || 0
|}
"""

_CASES = """\
packs = ["NAME.py"]
emperor = "Fern"
pages = { Gamestate = "NAME.wiki" }

[[case]]
title = "Foraging costs Energy, in the Forest, once a day"
dice = [5]
steps = [
  { by = "Oak", text = "I forage", is = "rejected", says = ["Forest"] },
  { by = "Moss", text = "I forage", is = "accepted" },
  { by = "Moss", text = "I forage", is = "rejected", says = ["once a day"] },
]
end.Moss = { Energy = "2", Berries = "8" }

[[case]]
title = "Nobody gives more than they have"
steps = [
  { by = "Moss", text = "I give 4 Berries to Nettle", is = "rejected" },
  { by = "Moss", text = "I give 2 Berries to Nettle", is = "accepted" },
]
end.Moss = { Berries = "1" }
end.Nettle = { Berries = "11" }
"""


def write_starter(typed: str) -> list[Path]:
    """The pack, the tracker and the case file. `typed` is the pack's name, which may have a folder before it."""
    base = Path(typed.removesuffix(".py"))
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,59}", base.name):
        raise UsageError(f'"{typed}" cannot name a pack. Use letters, digits, - and _, starting with a letter.')
    if base.name.lower() in (*BUILT_IN, "config"):
        raise UsageError(f'The name "{base.name}" is taken by the bot itself. Choose another.')
    files = {
        base.with_suffix(suffix): text for suffix, text in ((".py", _PACK), (".wiki", _TRACKER), (".toml", _CASES))
    }
    if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
        raise UsageError(f"{', '.join(taken)} would be overwritten, so nothing was written. Choose another name.")
    try:
        base.parent.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            path.write_text(text.replace("NAME", base.name), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
    return list(files)
