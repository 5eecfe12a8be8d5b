"""Getting a genuine round of the game's beacon."""

import math
from contextlib import suppress
from datetime import datetime

from bot.config.model import Config
from bot.dice.beacon import SCHEME, ChainInfo, Round, Terms
from bot.engine.state import when
from bot.sites.beacon import Relay
from bot.sites.protocols import SiteError


def terms_of(config: Config) -> Terms | None:
    """None if the game's dice take no beacon."""
    if config.game.dice != "beacon":
        return None
    return Terms(config.beacon.chain, math.ceil(config.beacon.margin.total_seconds()))


def fetch_round(config: Config, terms: Terms, move: datetime, info: ChainInfo | None) -> tuple[ChainInfo, Round]:
    """The round that a move takes, from the first address that has it. The error says how each one failed."""
    failures = []
    for url in config.beacon.urls:
        try:
            return round_from(config, url, terms, move, info)
        except SiteError as error:
            failures.append(str(error))
    raise SiteError(" ".join(failures))


def round_from(
    config: Config, url: str, terms: Terms, move: datetime, info: ChainInfo | None = None
) -> tuple[ChainInfo, Round]:
    """Ask one address. It is asked to describe the chain too, unless that `info` is known."""
    relay = Relay(url, terms.chain, config.bot.timeout.total_seconds())
    info = info or _checked_info(relay, terms.chain)
    number = info.round_for(move, terms.margin)
    signature = relay.signature(number)
    if signature is None:
        raise relay.failure(f"does not yet have round {number}, which falls at {when(info.time_of(number))}")
    if not info.has_signed(number, signature):
        raise relay.failure(f"gave a false signature for round {number}")
    return info, Round(move, number, signature)


def _checked_info(relay: Relay, chain: str) -> ChainInfo:
    said = relay.description()
    if said.scheme != SCHEME:
        raise relay.failure(f"does not sign by the scheme {SCHEME}; check `chain` under [beacon]")
    with suppress(ValueError):
        info = ChainInfo(said.name, said.genesis, said.period, said.public_key, said.group_hash)
        if info.hash == chain:
            return info
    raise relay.failure("describes a chain that does not have the hash in the config; check `urls` under [beacon]")
