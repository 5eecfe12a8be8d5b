"""A ruling's whole working."""

from bot.cycle import wording
from bot.cycle.context import Cycle
from bot.engine.audience import PUBLIC
from bot.engine.ruling import HIDDEN, Change, folded, is_hidden
from bot.engine.state import when
from bot.ledger.records import Entry
from parsers.blog.speech import read_speech
from parsers.tracker import Address

_STAGES = {
    "saving": "accepted, and being saved",
    "disputed": "held: the ruling stands, but hand edits are in the way of writing it",
    "advised": "accepted, and waiting for someone to edit the tracker",
    "dismissed": "dismissed",
    "undone": "accepted, and later undone",
}


def standing_of(entry: Entry) -> str:
    return _STAGES.get(entry.stage) or entry.verdict + (
        ", and done by hand" if entry.by_hand and entry.verdict == "accepted" else ""
    )


def explain(cycle: Cycle, entry: Entry, *, secrets: bool = False) -> list[str]:
    """Lines for people. Of a ruling that read a secret they show only the tracker changes, unless `secrets`."""
    ruling, item = entry.ruling, entry.item
    # Older rulings have secrets among the cells seen, and a column may have become secret since.
    were_secret = {folded(change.address) for change in ruling.changes if change.secret}

    def is_shown(address: Address) -> bool:
        is_public = cycle.rulebook.rules.audience_of(address) == PUBLIC and folded(address) not in were_secret
        return _is_plain(address) and (secrets or is_public)

    lines = [f"{entry.ref} is {standing_of(entry)}: {entry.label}. Judged as of {when(entry.time)}."]
    if item and entry.kind == "move":
        lines.append(f"Message: {wording.quoted(read_speech(item.html).text)}, {when(item.time)}. {item.url}".strip())
    if ruling.secret and not secrets:
        lines.append("It read a secret, so only its tracker changes are shown.")
    else:
        cells = ruling.seen + (ruling.seen_secrets if secrets else [])
        seen = [f"{_name(address)} = {value or '-'}" for address, value in cells if is_shown(address)]
        lines += [f"It saw: {'; '.join(seen)}."] if seen else []
        lines += [f"Passed, so not said: {text}" if passed else f"Failed: {text}" for passed, text in ruling.checks]
        lines += [f"Working: {' '.join(ruling.lines)}"] if ruling.lines else []
        lines += [f"Secret roll: {roll}." for roll in ruling.rolls if roll.die.secret]
        hidden = [change for change in ruling.changes if is_hidden(change.address) and change.address.column]
        remembered = [_remembered(change) for change in hidden if is_shown(change.address)]
        lines += [f"Remembered: {'; '.join(remembered)}."] if remembered else []
    lines += filter(None, [wording.describe_rolls(ruling)])
    lines.append(f"Changes: {wording.describe_changes(ruling.visible) or 'none to the tracker.'}")
    if entry.revision and entry.stage in ("done", "undone"):
        lines.append(f"Edit: {cycle.referee.wiki.diff_url(entry.revision)}")
    if entry.stage in ("held", "disputed"):
        lines.append(wording.release(entry, cycle.bot_name))
    return lines


def _is_plain(address: Address) -> bool:
    """Whether a cell means something to a player: the engine's own tables begin in lower case."""
    return not (is_hidden(address) and address.table[1:2].islower())


def _name(address: Address) -> str:
    owner = f"{address.table.removeprefix(HIDDEN)} {address.row}" if is_hidden(address) else address.row
    return f"{owner} {address.column.removeprefix(HIDDEN)}".strip()


def _remembered(change: Change) -> str:
    return f"{_name(change.address)} {change.before or '-'} → {change.after or '-'}"
