"""Changes to the rules: noticing an amendment, and the Emperor's `accept`."""

from collections.abc import Iterator

from bot.errors import UnknownName
from bot.game.amendments import Watched
from bot.game.coverage import uncovered_sections
from bot.game.house_book import HouseBook
from bot.house.trust import Tracked
from bot.polling.poll import Poll
from bot.reports.automatic import describe_uncovered
from bot.reports.changed_rules import cells_played, rows_under, stale_numbers
from bot.reports.wording import quoted
from bot.sites.protocols import Revision
from parsers.names import did_you_mean, fold


def note_amendment(poll: Poll, revision: Revision, were_uncovered: list[str]) -> None:
    """The timeline has just reached an edit of the Ruleset."""
    amendments = poll.rulebook.amendments
    for watched in amendments.sections.values():
        if not watched.changed:
            watched.rows = None
        elif watched.rows is None:  # as they were when it was first amended, to see whether they follow it
            watched.rows = _texts(rows_under(poll, watched))
    amendments.store()
    new = [title for title in uncovered_sections(poll) if fold(title) not in map(fold, were_uncovered)]
    if new and revision.time >= poll.origin.first_run and not poll.tracker.ref_in(revision):
        ref, text = poll.ledger.ref_for(f"ruleset|{revision.id}"), describe_uncovered(new, poll.bot_name)
        for post in poll.standing_posts[:1]:
            poll.notify(ref, post, f"The Ruleset has changed. {text}", by=revision.user)


def _texts(rows: list[Tracked]) -> dict[str, dict[str, str]]:
    return {row.key: cells_played(row) for row in rows}


def accept_rule(poll: Poll, name: str) -> str:
    """Trust a Ruleset section, a house rule or all the House Rules, as they now read."""
    amendments, key = poll.rulebook.amendments, fold(name.strip("\"'. "))
    poll.rulebook.bring_up_to_date()
    uncovered = {fold(title): title for title in uncovered_sections(poll)}
    watched, house = amendments.sections.get(key), poll.rulebook.house
    is_changed = watched is not None and watched.changed and not watched.needs_none
    is_section = watched is not None or key in uncovered
    # One word accepts one thing, so a row that shares its section's name takes a second command.
    if house and not is_changed and (accepted := _accept_house_rule(poll, house, key, is_section)):
        return accepted
    if key in uncovered:
        amendments.excuse(uncovered[key], poll.pages[poll.config.game.ruleset].text)
        poll.rulebook.invalidate()
        return f'The section "{uncovered[key]}" is marked as needing no rule. It is listed again if its words change.'
    if watched is None:
        titles = [*(each.title for each in amendments.sections.values()), *uncovered.values()]
        titles += [row.title for row in house.rows] if house else []
        raise UnknownName(f'The bot watches no rule called "{name[:80]}".{did_you_mean(name, titles)}')
    if not watched.changed:
        return f'The rule "{watched.title}" is trusted already.'
    cautions = list(_cautions(poll, watched))
    amendments.trust(key)
    poll.rulebook.invalidate()
    poll.retry_holds()
    return " ".join([f'The rule "{watched.title}" is trusted as it now reads, and moves under it go on.', *cautions])


def _cautions(poll: Poll, watched: Watched) -> Iterator[str]:
    """Accepting changes no house rule, which is easy to forget."""
    rows = rows_under(poll, watched)
    if rows and watched.rows in (None, _texts(rows)):
        titles = ", ".join(quoted(row.title) for row in rows)
        has, plays = ("has", "it plays") if len(rows) == 1 else ("have", "they play")
        yield f"But in the House Rules, {titles} {has} not changed since the amendment, so {plays} as before."
    yield from stale_numbers(poll, watched)


def _accept_house_rule(poll: Poll, house: HouseBook, key: str, is_section: bool) -> str | None:
    is_all = key.removeprefix("the ") in ("house rules", fold(poll.config.game.house_rules))
    rows = house.rows if is_all else house.named(key, exactly=is_section)
    awaiting = [row for row in rows if row.awaiting]
    if not awaiting:
        return "The House Rules have no such change to accept." if (rows or is_all) and not is_section else None
    titles = ", ".join(f'"{row.latest.title}"' for row in awaiting)
    if len(awaiting) > 1 and not is_all:
        raise UnknownName(f'"{key[:80]}" could mean any of {titles}. Give more of the phrase, or accept "House Rules".')
    house.accept(awaiting)
    poll.rulebook.invalidate()
    poll.rulebook.bring_up_to_date()
    poll.retry_holds()
    mistakes = "".join(f" But there is a mistake. {row.mistake}" for row in awaiting if row.mistake)
    return f"The change to {titles} in the House Rules is accepted.{mistakes}"
