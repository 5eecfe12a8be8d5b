"""The game that an audit plays through: a config made up on the spot, and a ledger in memory."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bot.audit.request import Request
from bot.config.model import Config
from bot.config.packs import load_packs
from bot.errors import UsageError
from bot.game.cells import value_in
from bot.game.history import NOW, ORIGIN, Origin
from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.polling.poll import Poll
from bot.setup.fitting import fitting_packs
from bot.sites.embedded.memory import Clock, MemoryBlog
from bot.sites.protocols import Revision, Wiki
from parsers.names import fold
from parsers.tracker import Address, Tracker

_UNKNOWN_EMPEROR = "the Emperor"


def with_guesses(request: Request, revisions: Sequence[Revision], has_house_rules: bool) -> Request:
    """With no rules at all, the built-in packs that suit the tracker. Its maker is the Emperor, unless they play."""
    text = last_text(revisions)
    if not request.packs and not has_house_rules:
        request = replace(request, packs=[fit.pack for fit in fitting_packs(text)])
    maker = revisions[0].user if not revisions[0].parent else ""
    is_player = maker in request.names or any(_has_row(each, maker) for each in (revisions[0].text or "", text))
    return request if request.emperor or is_player else replace(request, emperor=maker)


def _has_row(text: str, name: str) -> bool:
    tracker = Tracker(text)
    return any(value_in(tracker, Address(table, name, "")) for table in tracker.tables)


def last_text(revisions: Sequence[Revision]) -> str:
    """Of the last revision that has a table."""
    return next((text for each in reversed(revisions) if "{|" in (text := each.text or "")), "")


def open_game(wiki: Wiki, title: str, request: Request, revisions: Sequence[Revision], ledger: Ledger) -> Poll:
    names = [*request.packs, "house"]
    packs = load_packs(names, {}, Path(), lambda keys, cause: f"--pack {cause}")
    asked = {fold(name) for name in request.packs}
    fits = [fit for fit in fitting_packs(last_text(revisions)) if fit.pack in asked] if packs.python else []
    if fold(request.rules_page) == fold(title):
        raise UsageError(f'"{title}" is the page of the House Rules. Give the address of the tracker.')
    game = {"emperor": request.emperor or _UNKNOWN_EMPEROR, "admins": request.admins, "tracker": title}
    config = Config.model_validate(
        {
            "game": game | {"packs": names, "mode": "advise", "house_rules": request.rules_page},
            "blog": {"kind": "blognomic", "url": "http://localhost"},  # neither address is ever used
            "wiki": {"api": "http://localhost"},
            "names": request.names,
            "terms": {old: new for fit in fits for old, new in fit.terms.items()},
            "columns": {old: new for fit in fits for old, new in fit.columns.items()},
        }
    )
    began = revisions[0].time
    ledger.put(ORIGIN, Origin(title, began, began))
    ledger.put(NOW, began)
    # The players' table is the one that has most of these names.
    for user in {each.user for each in revisions if each.user}:
        ledger.bind(f"wiki {user}", request.names.get(user, user))
    return Poll(Services(config, packs, MemoryBlog(Clock(began)), wiki, ledger))
