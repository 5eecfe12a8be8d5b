"""Rulings as one visitor may see them, each with the commands that apply to it."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.engine.audience import EMPEROR, PUBLIC, Audience
from bot.game.view import GameView
from bot.ledger.entry import Entry, Stage
from bot.reports.explain import entry_for, explain, standing_of
from bot.reports.ruling_view import RulingView, shown_to
from bot.reports.status import detail_of

PAGE = 30


class Offer(NamedTuple):
    """A command, as a button."""

    label: str
    verb: str
    argument: str


@dataclass(frozen=True)
class ShownRuling:
    ruling: RulingView
    standing: str
    detail: str
    is_private: bool
    message_url: str
    diff_url: str
    offers: list[Offer]


def _shown(view: GameView, entry: Entry, audience: Audience) -> ShownRuling:
    ruling = shown_to(audience, entry, view)
    return ShownRuling(
        ruling=ruling,
        standing=standing_of(ruling),
        detail=detail_of(view, ruling),
        is_private=entry.order is not None,
        message_url=ruling.item.url if ruling.item else "",
        diff_url=view.services.wiki.diff_url(ruling.revision) if ruling.revision else "",
        offers=_offers(ruling) if audience == EMPEROR or entry.is_known_to(PUBLIC) else [],
    )


def _offers(ruling: RulingView) -> list[Offer]:
    ref = ruling.ref
    approve, dismiss, undo = (Offer(verb.capitalize(), verb, ref) for verb in ("approve", "dismiss", "undo"))
    if ruling.stage in ("held", "disputed"):
        return [*(Offer(f"Accept {title}", "accept", title) for title in ruling.changed_rules), approve, dismiss]
    if ruling.stage == "advised":
        return [dismiss, undo]
    if ruling.stage != "done" or ruling.kind == "undo":
        return []
    if ruling.is_legal:
        return [undo]
    can_be_upheld = ruling.kind == "move" and not ruling.by_hand and not ruling.is_private
    return [approve] if can_be_upheld else []


def latest_rulings(view: GameView, audience: Audience, count: int, skip: int = 0) -> list[ShownRuling]:
    return [_shown(view, entry, audience) for entry in view.ledger.recent_entries(count, audience, skip)]


def rulings_at(view: GameView, audience: Audience, *stages: Stage) -> list[ShownRuling]:
    entries = [] if view.retired else view.ledger.entries(*stages)
    return [_shown(view, entry, audience) for entry in entries if entry.is_known_to(audience)]


def ruling_with_working(view: GameView, audience: Audience, ref: str) -> tuple[ShownRuling, list[str]]:
    """Raises UnknownName, in the same words for a ruling that the audience may not know of as for none."""
    entry = entry_for(view, ref, audience)
    return _shown(view, entry, audience), explain(view, entry, audience)
