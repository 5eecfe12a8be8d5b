"""What a command would do, worked out on a copy of the ledger with dummy dice. No site is written to."""

from pathlib import Path

from bot.engine.audience import EMPEROR, PUBLIC
from bot.engine.dice import low_dice
from bot.errors import unlogged
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.reports.explain import standing_of
from bot.reports.ruling_view import shown_to
from bot.reports.status import detail_of
from bot.rulings.actors import Command
from bot.rulings.commands import obey
from bot.rulings.timeline import advance
from bot.service.orders import with_present_rights
from bot.service.startup import open_services

_MAX_FOLLOWED = 50  # new rulings


def preview_command(config: Path, command: Command) -> list[str]:
    """The command's answer and the rulings that it would change, as of the last poll. Raises Declined."""
    with open_services(config, "copy") as services, unlogged():
        services.fixed_dice, services.preview = low_dice, lambda text: None
        poll = Poll(services)
        before = _open_and_recent(poll)
        if named := poll.ledger.entry(command.ref.upper()):
            before[named.ref] = named
        lines = [obey(poll, with_present_rights(poll, command))]
        advance(poll)
        refs = dict.fromkeys([*before, *_open_and_recent(poll)])
        after = filter(None, map(poll.ledger.entry, refs))
        changed = [each for each in after if each != before.get(each.ref) and each.stage not in ("undone", "dismissed")]
        if any(entry.ruling.secret or entry.order for entry in changed):
            return [*lines, "What comes of it depends on a secret, so that is not shown beforehand."]
        for entry in changed:
            ruling = shown_to(PUBLIC, entry, poll)
            dice = " The dice here are dummies that show their lowest face." if ruling.rolls else ""
            lines.append(f"{ruling.label} would be {standing_of(ruling)}. {detail_of(poll, ruling)}{dice}".strip())
        return lines


def _open_and_recent(poll: Poll) -> dict[str, Entry]:
    recent = poll.ledger.recent_entries(_MAX_FOLLOWED, EMPEROR)[::-1]
    return {entry.ref: entry for entry in [*poll.ledger.entries("held", "disputed"), *recent]}
