import pytest

from tests.on_disk import OnDisk
from tests.play import page

RULES = """{|
! Phrase !! Channel !! Requires !! Effects
|-
| I work || || || gain DICE6 Gold
|-
| I rest || || || gain 1 Energy
|-
| I polish || || || gain 1 Gem
|-
| I offer {n} || private || Gold is at least n || set Offer to n
|-
| I tip {target} || private || || target gains 1 Gold
|-
| I cash in || || || gain Offer Gems
|}
{|
! Column !! Type
|-
| Offer || secret number
|}
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    return OnDisk(tmp_path, monkeypatch, {"Gamestate": page("camp.wiki"), "House Rules": RULES})
