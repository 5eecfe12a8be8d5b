"""Noticing who has joined or left the blog's roster."""

from collections.abc import Sequence
from datetime import datetime

from bot.cycle.context import Cycle
from bot.ledger.records import Item, ItemKind
from bot.sites.protocols import Survey
from parsers.blog.messages import Author


def _is_older_than_roster(cycle: Cycle, survey: Survey) -> bool:
    """Whether this is a stale copy from before the roster last changed, by its age or by the comments that it lacks."""
    time = cycle.ledger.fact("roster seen", datetime) or survey.horizon
    counts = cycle.ledger.fact("activity with roster", dict[str, int]) or {}
    fewer = [post for post, count in survey.activity.items() if count < counts.get(post, 0)]
    records = filter(None, map(cycle.ledger.thread, fewer))
    return survey.horizon < time or any(survey.activity[record.post.id] < record.activity for record in records)


def note_roster(cycle: Cycle, survey: Survey) -> None:
    """Put each player who has joined or left on the timeline. The first roster seen is only remembered."""
    roster: Sequence[Author] | None = survey.roster
    old = cycle.accounts.roster
    if not roster or list(roster) == old:  # an empty roster is likelier a broken page than an exodus
        return
    if _is_older_than_roster(cycle, survey):
        return
    for member in old or ():
        if any(member.id == other.id and member.name != other.name for other in roster):
            cycle.accounts.player_of(member)  # binds one who has yet to speak, while their old name is known
    cycle.ledger.set_fact("roster seen", datetime, survey.horizon)
    cycle.ledger.set_fact("activity with roster", dict[str, int], dict(survey.activity))
    cycle.accounts.take_roster(list(roster))
    for member in roster:
        cycle.ledger.see_account(member)
    if old is None:
        return
    seen = max(survey.horizon, cycle.now)
    changes: list[tuple[ItemKind, Sequence[Author], Sequence[Author]]] = [
        ("left", old, roster),
        ("joined", roster, old),
    ]
    for order, (kind, members, others) in enumerate(changes):
        stayed = {other.id or other.name for other in others}
        for member in members:
            if (member.id or member.name) not in stayed and not member.is_bot:
                key = f"{kind}|{member.id or member.name}|{seen.isoformat()}"
                cycle.ledger.put_item(Item(key, kind, "", member, seen), seen, seen, order)
