"""The Emperor's last word: approve, dismiss, undo, and accepting a changed rule.

Each only changes the ledger. What has to be judged or saved as a result is the timeline's next step.
"""

from bot.engine.audience import PUBLIC
from bot.engine.hidden import OPEN
from bot.engine.ruling import Ruling
from bot.engine.state import row_removal
from bot.errors import Declined, UnknownName
from bot.game.house_book import HouseBook
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.reports.explain import entry_for
from bot.reports.ruling_view import shown_to
from bot.rulings.apply import apply_hidden
from bot.rulings.decide import Posted, Undo, try_out
from bot.rulings.messages import find_move
from parsers.names import did_you_mean, fold


def approve(poll: Poll, ref: str) -> str:
    """Have a held ruling written, a held move judged, or a rejected one upheld."""
    entry = entry_for(poll, ref)
    if entry.stage == "done" and entry.verdict == "rejected" and entry.kind == "move":
        _require_possible(poll, entry)
    elif entry.stage not in ("held", "disputed"):
        raise Declined(f"{entry.ref} is not a held or rejected move, so there is nothing to approve.")
    entry.approve()
    poll.record(entry)
    poll.retry_holds()
    return f"{entry.ref} is approved ({shown_to(PUBLIC, entry, poll).label})."


def _require_possible(poll: Poll, entry: Entry) -> None:
    move = find_move(poll, entry.item) if entry.item else None
    trial = try_out(Posted(move, approved=True, waived=True), poll) if move else None
    if trial is None or trial.verdict == "rejected":
        reasons = " ".join(trial.lines) if trial else "It is no longer a move under the rules."
        raise Declined(f"{entry.ref} cannot be carried out even so. {reasons}")


def dismiss(poll: Poll, ref: str) -> str:
    """Drop a held move, or keep the tracker's values in place of a held write's."""
    entry = entry_for(poll, ref)
    if entry.stage not in ("held", "disputed", "advised"):
        raise Declined(f"{entry.ref} is not held, so there is nothing to dismiss.")
    outcome = "it is dropped, and nothing changes" if entry.stage == "held" else "the tracker stays as it is"
    if entry.kind == "deadline" and entry.stage == "held":
        apply_hidden(poll, Ruling("accepted", changes=row_removal(poll.ledger.cells, OPEN, entry.post)))
        outcome = "the Event is cancelled, and nothing changes"
    rest = " The later moves in its message are dropped." if entry.followers and entry.stage != "advised" else ""
    entry.dismiss()
    poll.record(entry)
    text = f"{entry.ref} is dismissed: {outcome}.{rest}"
    poll.notify(entry.ref, entry.post, text, entry.item)
    poll.retry_holds()
    return text


def undo(poll: Poll, ref: str) -> str:
    """Take back an accepted ruling. Later ones stand."""
    entry = entry_for(poll, ref)
    if entry.stage == "undone":
        raise Declined(f"{entry.ref} has been undone already.")
    if entry.ruling.verdict != "accepted" or entry.kind == "undo":
        raise Declined(f"{entry.ref} is not an accepted move, so there is nothing to undo.")
    ruling = try_out(Undo(entry), poll)
    if ruling.verdict != "accepted":
        raise Declined(f"{entry.ref} cannot be undone. {' '.join(ruling.lines)}")
    cancelled = " The Event is cancelled." if entry.ruling.ends_event else ""
    ruling.lines = [f"{entry.ref} is undone ({shown_to(PUBLIC, entry, poll).label}).{cancelled}"]
    entry.undo()
    poll.record(entry)
    key = undo_key(entry)
    reversal = Entry(poll.ledger.ref_for(key), key, "undo", poll.now, f"undoing {entry.ref}", post=entry.post)
    reversal.ruling = ruling
    reversal.begin_saving()
    poll.record(reversal)
    poll.retry_holds()
    return ruling.lines[0]


def undo_key(entry: Entry) -> str:
    """The key of the ruling that takes this one back."""
    return f"undo|{entry.ref}"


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


def accept_rule(poll: Poll, name: str) -> str:
    """Trust a Ruleset section, a house rule or all the House Rules, as they now read."""
    amendments, key = poll.rulebook.amendments, fold(name.strip("\"'. "))
    poll.rulebook.bring_up_to_date()
    house, is_changed = poll.rulebook.house, key in amendments.sections and amendments.sections[key].changed
    # One word accepts one thing, so a row that shares its section's name takes a second command.
    if house and not is_changed and (accepted := _accept_house_rule(poll, house, key, key in amendments.sections)):
        return accepted
    if key not in amendments.sections:
        titles = [watched.title for watched in amendments.sections.values()]
        titles += [row.title for row in house.rows] if house else []
        raise UnknownName(f'The bot watches no rule called "{name[:80]}".{did_you_mean(name, titles)}')
    watched = amendments.sections[key]
    if not watched.changed:
        return f'The rule "{watched.title}" is trusted already.'
    amendments.trust(key)
    poll.rulebook.invalidate()
    poll.retry_holds()
    return f'The rule "{watched.title}" is trusted as it now reads, and moves under it go on.'
