"""Noting what may set rules off outside a move: hand edits, proposals, and players who come and go.

Each becomes a Task, which the timeline takes next.
"""

import re
from collections.abc import Iterable

from bot.engine.hidden import PRESENCE, is_hidden
from bot.engine.news import News, NewsKind, Proposal
from bot.engine.ruling import Change, Ruling, folded
from bot.engine.triggers import Happening, Heard
from bot.game.agenda import TASKS, Task, TaskEdit
from bot.game.cells import has_result, has_value, value_in
from bot.ledger.entry import Entry
from bot.ledger.reader import AT_ONCE
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.tallies import tally_of
from bot.reports.wording import quoted
from bot.rulings.apply import apply_hidden
from bot.rulings.player_renames import is_renamed_row
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Tracker

_CORRECTION = re.compile(
    r"(?i)^\W*(?:rv|restor(?:e|ed|ing) (?:revision|version)|fix(?:e[sd]|ing)?)\b"
    r"|\b(?:und(?:o|id|oing|one)|revert\w*|roll(?:ed|ing)? ?back|correct(?:s|ed|ing|ions?)?|typos?|oops)\b"
)


def add_task(poll: Poll, task: Task) -> None:
    poll.facts.put(TASKS, [*(poll.facts.get(TASKS) or []), task])


def _listens_for(poll: Poll, *kinds: NewsKind) -> bool:
    occasions = (trigger.occasion for trigger in poll.rulebook.rules.triggers)
    return not poll.retired and any(
        isinstance(each, Heard) and not set(kinds).isdisjoint(each.kinds) for each in occasions
    )


def note_upkeep(poll: Poll, key: str) -> None:
    """Have the columns that rules keep up looked at, with nothing set off."""
    if poll.rulebook.rules.has_upkeep and not poll.retired:
        add_task(poll, Task(f"{key}|upkeep", "keeping columns up", Happening(only_upkeep=True)))


def note_edit(poll: Poll, revision: Revision, player: str, before: Tracker, after: Tracker, *, is_void: bool) -> None:
    """Call this once the moves in a hand edit have their entries. One that `is_void` sets nothing off."""
    if not poll.rulebook.rules.has_automatic or poll.retired or not (changes := readable_changes(before, after)):
        return
    key, entries = f"edit|{revision.id}", poll.ledger.entries_in(revision.id)
    if is_void or _is_correction(revision.summary, entries) or poll.tracker.ref_in(revision):
        note_upkeep(poll, key)
        return
    alone = [entry.ruling for entry in entries if entry.ruling.unheard]
    # A ruling that has been through the rules already may be written by hand, in whole or in part.
    ruled = [entry for entry in entries if not entry.ruling.unheard] + poll.ledger.entries("advised", "disputed")
    written = [change for entry in ruled for change in entry.ruling.visible]
    fresh = without_cells_of(changes, (change for change in written if has_result(after, change)))
    hidden = [change for ruling in alone for change in ruling.changes if is_hidden(change.address)]
    news = [each for ruling in alone for each in ruling.unheard] + comings_and_goings(poll, fresh, before, after)
    unexplained = without_cells_of(fresh, (each for ruling in alone for each in ruling.visible))
    edit = TaskEdit(revision.id, player, tuple(unexplained))
    happening = Happening(tuple(news), (*fresh, *hidden))
    add_task(poll, Task(f"{key}|rules", f"what {player}'s edit sets off", happening, edit=edit))


def _is_correction(summary: str, entries: list[Entry]) -> bool:
    """Neither a section's title nor a move's own words, such as "I correct my course", make it one."""
    words = fold(re.sub(r"/\*.*?\*/", "", summary))
    for entry in entries:
        words = words.replace(fold(entry.title), "")
    return bool(_CORRECTION.search(words))


def note_announced(poll: Poll, entry: Entry) -> None:
    """A move that was judged alone is found in an earlier hand edit, whose changes the rules have seen already."""
    edit = next((each for each in poll.ledger.edits(AT_ONCE) if each.revision == entry.revision), None)
    if edit and entry.ruling.unheard:
        changes = readable_changes(poll.tracker.parse(edit.before), poll.tracker.parse(edit.after))
        behind = TaskEdit(edit.revision, edit.player, tuple(without_cells_of(changes, entry.ruling.visible)))
        happening = Happening(tuple(entry.ruling.unheard))
        add_task(poll, Task(f"{entry.key}|rules", f"what {entry.ref} sets off", happening, edit=behind))


def readable_changes(before: Tracker, after: Tracker) -> list[Change]:
    """Those between values that can be read. A page that is blanked or broken, and then mended, has none."""
    found = (Change(cell, value_in(before, cell), value_in(after, cell)) for cell in sorted(before.changed(after)))
    return [
        change
        for change in found
        if has_value(before, change.address, change.before) and has_value(after, change.address, change.after)
    ]


def without_cells_of(changes: Iterable[Change], others: Iterable[Change]) -> list[Change]:
    taken = {folded(change.address) for change in others}
    return [change for change in changes if folded(change.address) not in taken]


def comings_and_goings(poll: Poll, changes: list[Change], before: Tracker, after: Tracker) -> list[News]:
    """The news of the players whose rows these changes add or take out. Each is noted as playing or idle."""
    players = fold(poll.rulebook.rules.players_table or "")
    rows = [change for change in changes if not change.address.column and fold(change.address.table) == players]
    came = [change.address for change in rows if change.before is None]
    went = [change.address for change in rows if change.after is None]
    if len(came) == len(went) == 1 and is_renamed_row(before, went[0], after, came[0]):
        return []
    return [news for row in came + went for news in _presence(poll, row.row, has_left=row in went)]


def _presence(poll: Poll, player: str, *, has_left: bool) -> list[News]:
    """The roster and the tracker may each tell of one coming or going, and only the first is news."""
    if not _listens_for(poll, "joined", "idle", "returned"):
        return []
    address, now = Address(PRESENCE, player, "is"), "idle" if has_left else "playing"
    was = poll.ledger.cells.get(address)
    if was == now:
        return []
    apply_hidden(poll, Ruling("accepted", changes=[Change(address, was, now)]))
    arrival: NewsKind = "returned" if was else "joined"
    return [News("idle" if has_left else arrival, player)]


def note_roster(poll: Poll, item: Item, player: str) -> bool:
    """A player who has a row has joined or left the blog's roster. Return whether that is news."""
    row = poll.row_named(player)
    news = _presence(poll, row, has_left=item.kind == "left") if row else []
    if news:
        title = f"what follows from {row}'s {'going idle' if item.kind == 'left' else 'arrival'}"
        add_task(poll, Task(f"{item.key}|rules", title, Happening(tuple(news))))
    return bool(news)


def note_proposal(poll: Poll, item: Item) -> None:
    record, status = poll.ledger.thread(item.post), item.values["status"]
    if record is None or not _listens_for(poll, "enacted", "failed"):
        return
    title = record.post.title.partition(":")[2].strip()
    key = f"{item.post}|resolved|rules"
    if earlier := poll.ledger.entry(poll.ledger.ref_for(key)):
        poll.report(
            f"The proposal {quoted(title)} is now marked {status}, but the rules have acted on it already, in "
            f"{earlier.ref}. They do not act again."
        )
        return
    tally = tally_of(poll, record.post)
    votes = {player: vote.split()[0] for player, vote in tally.votes.items()}
    proposal = Proposal(title, tally.author, tuple(tag.strip() for tag in re.findall(r"\[([^\[\]]+)\]", title)), votes)
    news = News("enacted" if status == "enacted" else "failed", proposal=proposal)
    add_task(poll, Task(key, f"what follows from the proposal {quoted(title)}", Happening((news,))))
