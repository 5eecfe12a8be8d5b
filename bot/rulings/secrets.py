"""What players tell the Emperor in private."""

from collections.abc import Mapping
from datetime import datetime

from bot.engine.columns import Counts
from bot.engine.draft import Draft
from bot.engine.ruling import Change, Ruling
from bot.errors import UsageError
from bot.game.players import player_named
from bot.game.secrets import column_named, secret_address, secret_columns
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.rulings.apply import apply_hidden
from parsers.blog.messages import Author
from parsers.tracker import values


def queue_private(poll: Poll, player: str, given: Mapping[str, str], at: datetime) -> None:
    """Put private values on the timeline, so that they count for no move made before `at`. A blank clears one."""
    state, columns = poll.state(), secret_columns(poll)
    name, checked = player_named(player, state.players()), {}
    for typed, text in given.items():
        header = column_named(poll, typed)
        table, column = columns[header]
        try:
            column.parse(text, table(Draft(state), name))
            if isinstance(column.column, Counts):
                _require_amounts(text)
        except ValueError as error:
            raise UsageError(f"That is no value for {header}: {str(error).rstrip('.')}.") from None
        checked[header] = text.strip()
    due = max(at, poll.now)
    order = sum(item.time == due for item in poll.ledger.pending_items(""))
    item = Item(f"private|{due.isoformat()}|{order}", "private", "", Author(None, name), due, values=checked)
    poll.ledger.put_item(item, due, due, order)
    poll.ledger.commit()


def _require_amounts(text: str) -> None:
    for item in values.read_list(text):
        if min(values.read_counts(item).values(), default=0) < 1 or item.lstrip()[:1] in "-−":
            raise ValueError('each amount must be a positive whole number, as in "2 Wood, 1 Stone"')


def apply_private(poll: Poll, item: Item) -> None:
    columns = secret_columns(poll)
    changes = []
    for header, text in item.values.items():
        if header in columns:
            address = secret_address(*columns[header], item.author.name)
            after = None if values.is_blank(text) else text
            changes.append(Change(address, poll.ledger.cells.get(address), after, secret=True))
    apply_hidden(poll, Ruling("accepted", changes=changes))
