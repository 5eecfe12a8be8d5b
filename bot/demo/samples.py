"""The sample games. Each is a case file, so `replay` checks it too."""

from pathlib import Path

from bot.config.packs import BUILT_IN
from bot.errors import UsageError
from bot.replay.case import LoadedCase, read_cases
from parsers.names import did_you_mean

GAMES = Path(__file__).parent / "games"
SAMPLES = (*BUILT_IN, "dynasty")


def sample_game(pack: str) -> LoadedCase:
    if pack.lower() not in SAMPLES:
        hint = did_you_mean(pack, SAMPLES) or f" The packs are {', '.join(SAMPLES)}."
        raise UsageError(f'There is no pack called "{pack}".{hint}')
    return read_cases(GAMES / f"{pack.lower()}.toml")[0]
