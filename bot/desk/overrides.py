"""The Emperor's last word: approve, dismiss, undo, and accepting a changed rule.

Each only changes the ledger. What has to be judged or saved as a result is the timeline's next step.
"""

from typing import TYPE_CHECKING

from bot.cycle import docket
from bot.cycle.context import Cycle
from bot.engine.dice import low_dice
from bot.engine.judge import judge
from bot.engine.ruling import Change
from bot.engine.state import OPEN
from bot.engine.undo import reverse
from bot.errors import Trouble
from bot.ledger.records import Entry
from parsers.names import did_you_mean, fold

if TYPE_CHECKING:
    from bot.house.book import HouseBook


class Declined(Trouble):
    """A command cannot be carried out, and has changed nothing."""


class UnknownName(Declined):
    """A command names a ruling or a rule that there is none of."""

    exit_status = 2


def entry_for(cycle: Cycle, typed: str) -> Entry:
    ref = typed.upper().strip("[]. ").removeprefix("REF ").partition("/")[0].strip()
    if entry := cycle.ledger.entry(ref):
        return entry
    recent = [entry.ref for entry in cycle.ledger.recent_entries(500)]
    raise UnknownName(f'No ruling has the reference "{ref[:20]}".{did_you_mean(ref, recent, 65)}')


def approve(cycle: Cycle, ref: str) -> str:
    """Have a held ruling written, a held move judged, or a rejected one upheld."""
    entry = entry_for(cycle, ref)
    if entry.stage == "done" and entry.verdict == "rejected" and entry.kind == "move":
        _require_possible(cycle, entry)
        entry.stage, entry.waived = "held", True
    elif entry.stage not in ("held", "disputed"):
        raise Declined(f"{entry.ref} is not a held or rejected move, so there is nothing to approve.")
    entry.forced = entry.stage == "disputed"
    entry.approved = entry.awaits_answer = entry.retry = True
    cycle.record(entry)
    cycle.retry_holds()
    return f"{entry.ref} is approved ({entry.label})."


def _require_possible(cycle: Cycle, entry: Entry) -> None:
    move = docket.find_move(cycle, entry.item) if entry.item else None
    trial = judge(move, cycle.state(), low_dice, approved=True, waive=True) if move else None
    if trial is None or trial.verdict == "rejected":
        reasons = " ".join(trial.lines) if trial else "It is no longer a move under the rules."
        raise Declined(f"{entry.ref} cannot be carried out even so. {reasons}")


def dismiss(cycle: Cycle, ref: str) -> str:
    """Drop a held move, or keep the tracker's values in place of a held write's."""
    entry = entry_for(cycle, ref)
    if entry.stage not in ("held", "disputed", "advised"):
        raise Declined(f"{entry.ref} is not held, so there is nothing to dismiss.")
    outcome = "it is dropped, and nothing changes" if entry.stage == "held" else "the tracker stays as it is"
    if entry.kind == "deadline" and entry.stage == "held":
        cycle.ledger.cells.forget_row(OPEN, entry.post)
        outcome = "the Event is cancelled, and nothing changes"
    rest = " The later moves in its message are dropped." if entry.followers and entry.stage != "advised" else ""
    entry.stage = "dismissed"
    cycle.record(entry)
    text = f"{entry.ref} is dismissed: {outcome}.{rest}"
    cycle.notify(entry.ref, entry.post, text, entry.item)
    cycle.retry_holds()
    return text


def undo(cycle: Cycle, ref: str) -> str:
    """Take back an accepted ruling. Later ones stand."""
    entry = entry_for(cycle, ref)
    if entry.stage == "undone":
        raise Declined(f"{entry.ref} has been undone already.")
    if entry.ruling.verdict != "accepted" or entry.kind == "undo":
        raise Declined(f"{entry.ref} is not an accepted move, so there is nothing to undo.")
    # Values that never reached the tracker are not taken out of it.
    changes: list[Change] = [
        change for change in entry.ruling.changes if entry.stage == "done" or change not in entry.ruling.visible
    ]
    ruling = reverse(changes, cycle.state())
    if ruling.verdict != "accepted":
        raise Declined(f"{entry.ref} cannot be undone. {' '.join(ruling.lines)}")
    cancelled = " The Event is cancelled." if entry.ruling.ends_event else ""
    ruling.lines = [f"{entry.ref} is undone ({entry.label}).{cancelled}"]
    entry.stage = "undone"
    cycle.record(entry)
    key = f"undo|{entry.ref}"
    reversal = Entry(cycle.ledger.ref_for(key), key, "undo", cycle.now, f"undoing {entry.ref}", post=entry.post)
    reversal.ruling, reversal.stage = ruling, "saving"
    cycle.record(reversal)
    cycle.retry_holds()
    return ruling.lines[0]


def _accept_house_rule(cycle: Cycle, house: "HouseBook", key: str, is_section: bool) -> str | None:
    is_all = key.removeprefix("the ") in ("house rules", fold(cycle.config.game.house_rules))
    rows = house.rows if is_all else house.named(key, exactly=is_section)
    awaiting = [row for row in rows if row.awaiting]
    if not awaiting:
        return "The House Rules have no such change to accept." if (rows or is_all) and not is_section else None
    titles = ", ".join(f'"{row.latest.title}"' for row in awaiting)
    if len(awaiting) > 1 and not is_all:
        raise UnknownName(f'"{key[:80]}" could mean any of {titles}. Give more of the phrase, or accept "House Rules".')
    house.accept(awaiting)
    cycle.rulebook.invalidate()
    cycle.rulebook.bring_up_to_date()
    cycle.retry_holds()
    mistakes = "".join(f" But there is a mistake. {row.mistake}" for row in awaiting if row.mistake)
    return f"The change to {titles} in the House Rules is accepted.{mistakes}"


def accept_rule(cycle: Cycle, name: str) -> str:
    """Trust a Ruleset section, a house rule or all the House Rules, as they now read."""
    amendments, key = cycle.rulebook.amendments, fold(name.strip("\"'. "))
    cycle.rulebook.bring_up_to_date()
    house, is_changed = cycle.rulebook.house, key in amendments.sections and amendments.sections[key].changed
    # One word accepts one thing, so a row that shares its section's name takes a second command.
    if house and not is_changed and (accepted := _accept_house_rule(cycle, house, key, key in amendments.sections)):
        return accepted
    if key not in amendments.sections:
        titles = [watched.title for watched in amendments.sections.values()]
        titles += [row.title for row in house.rows] if house else []
        raise UnknownName(f'The bot watches no rule called "{name[:80]}".{did_you_mean(name, titles)}')
    watched = amendments.sections[key]
    if not watched.changed:
        return f'The rule "{watched.title}" is trusted already.'
    amendments.trust(key)
    cycle.rulebook.invalidate()
    cycle.retry_holds()
    return f'The rule "{watched.title}" is trusted as it now reads, and moves under it go on.'
