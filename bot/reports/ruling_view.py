"""What an audience may see of a ruling. Notices, edit summaries, the status and the log are made from this alone."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from bot.engine.audience import EMPEROR, Audience, only
from bot.engine.hidden import is_hidden, is_own_table
from bot.engine.ruling import Change, Roll, Verdict, folded
from bot.game.view import GameView
from bot.ledger.entry import Entry, Stage
from bot.ledger.records import Item
from parsers.tracker import Address

_SECRET_REASON = "The reason depends on a secret, so only the Emperor can see it."


class RulingView(NamedTuple):
    """The fields are as in an Entry and its Ruling."""

    ref: str
    kind: str
    time: datetime
    label: str
    post: str
    item: Item | None
    followers: int
    stage: Stage
    verdict: Verdict
    is_legal: bool  # the ruling is an acceptance, whatever has become of it
    retry: bool
    by_hand: bool
    hand_rolled: bool
    changed_rules: list[str]  # the titles of those that it is held for
    revision: int | None
    changes: list[Change]  # to the tracker
    table_titles: dict[str, str]  # what the page calls each table that gains or loses a row
    rolls: list[Roll]
    reported: bool
    is_private: bool  # it is on a private order
    is_withheld: bool  # it is secret, so this audience gets none of its working, which is all that follows
    lines: list[str]
    checks: list[tuple[bool, str]]
    suggestions: list[str]
    announcements: list[tuple[str, str]]
    path: list[str]


class CellsView(NamedTuple):
    """The rest of a ruling's working, which only an explanation has."""

    seen: list[tuple[Address, str | None]]
    remembered: list[Change]  # to hidden cells


def shown_to(audience: Audience, entry: Entry, view: GameView) -> RulingView:
    ruling, order, visible = entry.ruling, entry.order, entry.ruling.visible
    sees_message, sees_working = _sees_message(audience, entry), _sees_working(audience, entry)
    sees_secret_dice = audience.may_see(EMPEROR) or (order is not None and sees_working)
    if order and sees_message and entry.kind == "order":
        entry = replace(entry, kind="move", who=order.player, title=order.words)
    public_lines = ruling.public_lines or ([] if ruling.verdict == "accepted" else [_SECRET_REASON])
    return RulingView(
        ref=entry.ref,
        kind=entry.kind,
        time=entry.time,
        label=entry.label,
        post=entry.post,
        item=entry.item if sees_message else None,
        followers=entry.followers if sees_message else 0,
        stage=entry.stage,
        verdict=entry.verdict,
        is_legal=ruling.verdict == "accepted",
        retry=entry.retry,
        by_hand=entry.by_hand,
        hand_rolled=entry.hand_rolled,
        changed_rules=_changed_rules(entry, view) if entry.stage == "held" else [],
        revision=entry.revision,
        changes=visible,
        table_titles=_table_titles(visible, view),
        rolls=[roll for roll in ruling.rolls if not roll.die.secret or sees_secret_dice],
        reported=ruling.reported,
        is_private=order is not None,
        is_withheld=not sees_working,
        lines=ruling.lines if sees_working else public_lines,
        checks=ruling.checks if sees_working else [],
        suggestions=ruling.suggestions if sees_working else [],
        announcements=ruling.announcements if sees_working else [],
        path=ruling.path if sees_working else [],
    )


def cells_shown_to(audience: Audience, entry: Entry, view: GameView) -> CellsView:
    ruling, rules, sees_working = entry.ruling, view.rulebook.rules, _sees_working(audience, entry)
    # A column may have stopped being secret since, and rulings in format 1 have secrets among `seen`.
    were_secret = {folded(change.address) for change in ruling.changes if change.secret}
    were_secret |= {folded(address) for address, _ in ruling.seen_secrets}

    def sees_cell(address: Address) -> bool:
        meant_for = EMPEROR if folded(address) in were_secret else rules.audience_of(address)
        return sees_working and bool(address.column) and not is_own_table(address.table) and audience.may_see(meant_for)

    return CellsView(
        seen=[cell for cell in ruling.seen + ruling.seen_secrets if sees_cell(cell[0])],
        remembered=[change for change in ruling.changes if is_hidden(change.address) and sees_cell(change.address)],
    )


def _sees_message(audience: Audience, entry: Entry) -> bool:
    return entry.order is None or audience.may_see(only(entry.order.player))


def _sees_working(audience: Audience, entry: Entry) -> bool:
    return _sees_message(audience, entry) and audience.may_see(entry.ruling.audience)


def _changed_rules(entry: Entry, view: GameView) -> list[str]:
    doubts, sections = view.rulebook.rules.untrusted, view.rulebook.amendments.sections
    holding = [sections[key] for key, doubt in doubts.items() if doubt in entry.ruling.lines]
    return [section.title for section in holding if section.changed]


def _table_titles(changes: list[Change], view: GameView) -> dict[str, str]:
    tables = {change.address.table for change in changes if not change.address.column}
    return {table: next(iter(view.tracker.current.titles(table)), table) for table in tables}
