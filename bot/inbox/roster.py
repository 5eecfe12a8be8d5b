"""Noticing who has joined or left the blog's roster."""

from collections.abc import Sequence
from datetime import datetime

from bot.ledger.facts import Fact
from bot.ledger.records import Item, ItemKind
from bot.polling.poll import Poll
from bot.sites.protocols import Survey
from parsers.blog.messages import Author

ROSTER_SEEN = Fact("roster seen", datetime)  # when it last changed
ACTIVITY_WITH_ROSTER = Fact("activity with roster", dict[str, int])  # on each post, at that time


def _is_older_than_roster(poll: Poll, survey: Survey) -> bool:
    """Whether this is a stale copy from before the roster last changed, by its age or by the comments that it lacks."""
    time = poll.facts.get(ROSTER_SEEN) or survey.horizon
    counts = poll.facts.get(ACTIVITY_WITH_ROSTER) or {}
    fewer = [post for post, count in survey.activity.items() if count < counts.get(post, 0)]
    records = filter(None, map(poll.ledger.thread, fewer))
    return survey.horizon < time or any(survey.activity[record.post.id] < record.activity for record in records)


def note_roster(poll: Poll, survey: Survey) -> None:
    """Put each player who has joined or left on the timeline. The first roster seen is only remembered."""
    roster, old = survey.roster, poll.accounts.roster
    if not roster or list(roster) == old:  # an empty roster is likelier a broken page than an exodus
        return
    if _is_older_than_roster(poll, survey):
        return
    for member in old or ():
        if any(member.id == other.id and member.name != other.name for other in roster):
            poll.accounts.claim(member)  # one who has yet to speak, while their old name is known
    poll.facts.put(ROSTER_SEEN, survey.horizon)
    poll.facts.put(ACTIVITY_WITH_ROSTER, dict(survey.activity))
    poll.accounts.take_roster(list(roster))
    for member in roster:
        poll.ledger.see_account(member)
    if old is not None:
        seen = max(survey.horizon, poll.now)
        _queue(poll, "left", _missing_from(roster, old), seen, position=0)
        _queue(poll, "joined", _missing_from(old, roster), seen, position=1)


def _missing_from(roster: Sequence[Author], members: Sequence[Author]) -> list[Author]:
    listed = {each.id or each.name for each in roster}
    return [each for each in members if (each.id or each.name) not in listed and not each.is_bot]


def _queue(poll: Poll, kind: ItemKind, members: Sequence[Author], seen: datetime, position: int) -> None:
    for member in members:
        key = f"{kind}|{member.id or member.name}|{seen.isoformat()}"
        poll.ledger.put_item(Item(key, kind, "", member, seen), seen, seen, position)
