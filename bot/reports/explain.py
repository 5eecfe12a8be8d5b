"""A ruling's whole working."""

from bot.engine.audience import PUBLIC, Audience
from bot.engine.hidden import HIDDEN, is_hidden, key_of
from bot.engine.ruling import Change
from bot.engine.state import when
from bot.errors import UnknownName
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.reports import wording
from bot.reports.ruling_view import RulingView, shown_to
from parsers.blog.speech import read_speech
from parsers.names import did_you_mean
from parsers.tracker import Address

_STAGES = {
    "saving": "accepted, and being saved",
    "disputed": "held: the ruling stands, but hand edits are in the way of writing it",
    "advised": "accepted, and waiting for someone to edit the tracker",
    "dismissed": "dismissed",
    "undone": "accepted, and later undone",
}


def entry_for(view: GameView, typed: str) -> Entry:
    """The ruling with a reference as someone typed it, such as "[ref k7f2qd/2]"."""
    ref = typed.upper().strip("[]. ").removeprefix("REF ").partition("/")[0].strip()
    if entry := view.ledger.entry(ref):
        return entry
    recent = [entry.ref for entry in view.ledger.recent_entries(500)]
    raise UnknownName(f'No ruling has the reference "{ref[:20]}".{did_you_mean(ref, recent, 65)}')


def standing_of(ruling: RulingView) -> str:
    """The verdict in words, with what has become of it."""
    is_by_hand = ruling.by_hand and ruling.verdict == "accepted"
    return _STAGES.get(ruling.stage) or ruling.verdict + (", and done by hand" if is_by_hand else "")


def explain(view: GameView, entry: Entry, audience: Audience = PUBLIC) -> list[str]:
    ruling = shown_to(audience, entry, view)
    lines = [f"{ruling.ref} is {standing_of(ruling)}: {ruling.label}. Judged as of {when(ruling.time)}."]
    if (item := ruling.item) and ruling.kind == "move":
        lines.append(f"Message: {wording.quoted(read_speech(item.html).text)}, {when(item.time)}. {item.url}".strip())
    lines += ["It read a secret, so only its tracker changes are shown."] if ruling.is_withheld else _working(ruling)
    lines += filter(None, [wording.describe_rolls(ruling)])
    lines.append(f"Changes: {wording.describe_changes(ruling.changes) or 'none to the tracker.'}")
    if ruling.revision and ruling.stage in ("done", "undone"):
        lines.append(f"Edit: {view.services.wiki.diff_url(ruling.revision)}")
    if ruling.stage in ("held", "disputed"):
        lines.append(wording.release(ruling, view.bot_name))
    return lines


def _working(ruling: RulingView) -> list[str]:
    seen = [f"{_name(address)} = {value or '-'}" for address, value in ruling.seen]
    lines = [f"It saw: {'; '.join(seen)}."] if seen else []
    lines += [f"Passed, so not said: {text}" if passed else f"Failed: {text}" for passed, text in ruling.checks]
    lines += [f"Working: {' '.join(ruling.lines)}"] if ruling.lines else []
    lines += [f"Secret roll: {roll}." for roll in ruling.rolls if roll.die.secret]
    lines += [f"Remembered: {'; '.join(map(_remembered, ruling.remembered))}."] if ruling.remembered else []
    return lines


def _name(address: Address) -> str:
    owner = f"{key_of(address.table)} {address.row}" if is_hidden(address) else address.row
    return f"{owner} {address.column.removeprefix(HIDDEN)}".strip()


def _remembered(change: Change) -> str:
    return f"{_name(change.address)} {change.before or '-'} → {change.after or '-'}"
