"""How the games in `v1-saving` and `v1-stopped` were played. They are never written again.

It runs only on the first release: in a checkout of 5fe5cf5, `PYTHONPATH=. python THIS_FILE FOLDER`.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.sites.protocols import SiteError, UnknownOutcome
from tests.ledgers.keeping import HOUSE_RULES, keep

RULES = """{| class="wikitable"
! Phrase !! Limit !! Effects !! Rule
|-
| I nap || daily || gain DICE6 Time ||
|-
| I whittle || || gain 1 Time ||
|-
| I shiver || || lose 1 Heat ||
|-
| I stoke || || gain 2 Heat || Weather
|-
| I feast || || spend 100 Time ||
|-
| I scout || || set Omen to 70000 + secret DICE1000 ||
|-
| I cash in || || gain Stash Time ||
|}
{| class="wikitable"
! Column !! Type
|-
| Omen || secret number
|-
| Stash || secret number
|}"""


def begin(play):
    play.configure(bot={"status_page": False})
    play.do("Fern", page="House Rules", replace=[HOUSE_RULES, RULES])


def until_a_save_is_unsettled(play):
    begin(play)
    play.configure(game={"mode": "advise"})
    play.do("Birch Jr", "I shiver")
    play.configure(game={"mode": "referee"})
    play.do("Birch", "I spend 25 Time fighting", on=play.fight())
    play.do("Dunn", "I nap. I scout.")
    play.do("Dunn", private={"Stash": "7"})
    play.do("Cedar", "I hereby whittle")
    play.do("Cedar", "I now shiver. I feast.")
    play.do("Birch Jr", set={"Birch Jr": {"Time": "46"}}, summary="I whittle")
    play.do("Birch", page="Ruleset", replace=["snowing", "hailing"])
    play.do("Cedar", "I now whittle. I stoke. I shiver.")
    play.do("Dunn", "I whittle and shiver. I stoke twice. I whittle.")
    play.do("Alder", "I stoke. I hereby shiver.")
    play.do("Birch", "I stoke. I shiver. I also shiver.")
    play.do("Birch Jr", "~~I stoke.~~ I whittle.")
    play.do("There", "I shiver", down=True)
    play.do("There", "I whittle. I shiver.", down=True)
    save = play.wiki.save

    def lose_the_answer(title, text, base, summary):
        saved = save(title, text, base, summary)
        if "whittle" in summary:
            play.wiki.history = play.blog.comment = unreachable
            raise UnknownOutcome("The wiki sent a broken reply.")
        return saved

    with patch.object(play.wiki, "save", lose_the_answer), pytest.raises(SiteError):
        play.poll()
    del play.wiki.history


def unreachable(*arguments):
    raise SiteError("The site cannot be reached.")


def until_it_is_stopped_between_two_moves(play):
    begin(play)
    play.referee.is_stopping = lambda: bool(play.bot_edits())
    play.do("Dunn", "I whittle. I now whittle. I shiver.")


if __name__ == "__main__":
    for name, steps in {"saving": until_a_save_is_unsettled, "stopped": until_it_is_stopped_between_two_moves}.items():
        folder = Path(sys.argv[1]) / f"v1-{name}"
        folder.mkdir()
        keep("fights", steps, folder)
