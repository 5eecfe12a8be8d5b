"""The doctor's checks of the beacon."""

from datetime import UTC, datetime, timedelta

from bot.config.model import Config
from bot.dice.beacon import QUICKNET
from bot.game.beacon import round_from, terms_of
from bot.setup.checklist import Checklist
from bot.sites.protocols import SiteError

_LATELY = timedelta(minutes=1)


def check_beacon(out: Checklist, config: Config) -> None:
    terms = terms_of(config)
    if terms is None:
        return
    out.heading("Beacon")
    move, failures = datetime.now(UTC) - _LATELY - config.beacon.margin, []
    for url in config.beacon.urls:
        try:
            _, taken = round_from(config, url, terms, move)
            out.ok(f"{url} has the chain, and its signature of round {taken.number} is genuine.")
        except SiteError as error:
            failures.append(error)
    for failure in failures:
        out.trouble(failure, vital=len(failures) == len(config.beacon.urls))
    if terms.chain != QUICKNET:
        out.warn("The chain is not drand's quicknet, and `dice verify` will say so.", "Take `chain` out of [beacon].")
    if config.beacon.margin < config.bot.margin:
        out.warn(
            "`margin` under [beacon] is shorter than under [bot], so a released move's round may be out already.",
            "Make it at least as long.",
        )
