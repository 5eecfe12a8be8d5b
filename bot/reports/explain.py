"""A ruling's whole working."""

from bot.engine.audience import PUBLIC, Audience
from bot.engine.hidden import POST_COLUMN, is_hidden
from bot.engine.state import when
from bot.errors import UnknownName
from bot.game.orders import GIVEN
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.ledger.notice import Notice
from bot.reports import wording
from bot.reports.ruling_view import CellsView, RulingView, cells_shown_to, shown_to
from parsers.blog.speech import read_speech
from parsers.names import did_you_mean
from parsers.tracker import Address

_MAX_OFFERED = 3  # rulings, to someone who has not named one
_STAGES = {
    "saving": "accepted, and being saved",
    "disputed": "held: the ruling stands, but hand edits are in the way of writing it",
    "advised": "accepted, and waiting for someone to edit the tracker",
    "dismissed": "dismissed",
    "undone": "accepted, and later undone",
}


def entry_for(view: GameView, typed: str, audience: Audience = PUBLIC) -> Entry:
    """The ruling with a reference as someone typed it, such as "[ref k7f2qd/2]"."""
    ref = typed.upper().strip("[]. ").removeprefix("REF ").partition("/")[0].strip()
    if (entry := view.ledger.entry(ref)) and entry.is_known_to(audience):
        return entry
    if not ref:
        raise UnknownName(f"A ruling's reference ends its notice and starts its edit summary.{_latest(view)}")
    if notice := next(iter(view.ledger.notices_of(ref)), None):
        raise UnknownName(_not_a_ruling(view, notice))
    recent = [entry.ref for entry in view.ledger.recent_entries(500)]
    raise UnknownName(f'No ruling has the reference "{ref[:20]}".{did_you_mean(ref, recent, 65) or _latest(view)}')


def _latest(view: GameView) -> str:
    in_force = [entry for entry in view.ledger.recent_entries(50) if entry.kind != "undo" and entry.stage != "undone"]
    return f" The latest: {_listed(view, in_force[:_MAX_OFFERED])}." if in_force else ""


def _listed(view: GameView, entries: list[Entry]) -> str:
    rulings = (shown_to(PUBLIC, entry, view) for entry in entries)
    return "; ".join(f"{ruling.ref} ({ruling.label}), {standing_of(ruling)}" for ruling in rulings)


def _not_a_ruling(view: GameView, notice: Notice) -> str:
    if not notice.expires:
        return f"{notice.ref} is one of the bot's replies, not a ruling.{_latest(view)}"
    on_event = [entry for entry in view.ledger.recent_entries(500) if entry.queue == notice.post]
    rulings = f" The latest rulings there: {_listed(view, on_event[:_MAX_OFFERED])}." if on_event else ""
    about = f"a reminder of the deadline on {_title(view, notice.post)}"
    return f"{notice.ref} is {about}, not a ruling, and it changed nothing.{rulings}"


def _title(view: GameView, text: str) -> str:
    """The title of the post that has this id; any other text as it is."""
    record = view.ledger.thread(text)
    return wording.quoted(record.post.title) if record else text


def standing_of(ruling: RulingView) -> str:
    """The verdict in words, with what has become of it."""
    is_by_hand = ruling.by_hand and ruling.verdict == "accepted"
    return _STAGES.get(ruling.stage) or ruling.verdict + (", and done by hand" if is_by_hand else "")


def explain(view: GameView, entry: Entry, audience: Audience = PUBLIC) -> list[str]:
    ruling = shown_to(audience, entry, view)
    lines = [f"{ruling.ref} is {standing_of(ruling)}: {ruling.label}. Judged as of {when(ruling.time)}."]
    if (item := ruling.item) and ruling.kind == "move" and not entry.is_unquotable:
        lines.append(f"Message: {wording.quoted(read_speech(item.html).text)}, {when(item.time)}. {item.url}".strip())
    if ruling.is_withheld:
        lines.append("It read a secret, so only its tracker changes are shown.")
    else:
        lines += _working(view, ruling, cells_shown_to(audience, entry, view))
    lines += filter(None, [wording.describe_rolls(ruling)])
    changes = wording.describe_changes(ruling.changes, ruling.table_titles)
    lines.append(f"Changes: {changes or 'none to the tracker.'}")
    if ruling.revision and ruling.stage in ("done", "undone"):
        lines.append(f"Edit: {view.services.wiki.diff_url(ruling.revision)}")
    orders = [each for each in view.facts.get(GIVEN) or [] if each.argument == ruling.ref]
    lines += [f'{each.by} gave the command "{each.verb}" at {when(each.time)}.' for each in orders]
    if ruling.stage in ("held", "disputed"):
        lines.append(wording.release(ruling, view.bot_name))
    return lines


def _working(view: GameView, ruling: RulingView, shown: CellsView) -> list[str]:
    def name(address: Address) -> str:
        is_own_post = is_hidden(address) and address.row == ruling.post
        return f"{'' if is_own_post else _title(view, address.row)} {address.column}".strip()

    seen = [(address, value or "-") for address, value in shown.seen if address.column != POST_COLUMN]
    cells = {
        "It saw": [f"{name(address)} = {value}" for address, value in seen if not is_hidden(address)],
        "From the bot's memory": [f"{name(address)} = {value}" for address, value in seen if is_hidden(address)],
    }
    lines = [f"{heading}: {'; '.join(values)}." for heading, values in cells.items() if values]
    lines += _conditions(ruling.checks)
    lines += [f"Working: {' '.join(ruling.lines)}"] if ruling.lines else []
    lines += [f"Secret roll: {roll}." for roll in ruling.rolls if roll.die.secret]
    remembered = [
        f"{name(change.address)} {change.before or '-'} → {change.after or '-'}"
        for change in shown.remembered
        if change.address.column != POST_COLUMN and (change.before or "-") != (change.after or "-")
    ]
    return lines + ([f"Remembered: {'; '.join(remembered)}."] if remembered else [])


def _conditions(checks: list[tuple[bool, str]]) -> list[str]:
    """A check's words are a complaint, which is untrue if it passed. So those are only counted."""
    failed = [f"Failed: {complaint}" for passed, complaint in checks if not passed]
    met = len(checks) - len(failed)
    return [f"Conditions met: {met} of {len(checks)}.", *failed] if checks else []
