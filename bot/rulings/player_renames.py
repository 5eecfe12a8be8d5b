"""Following a player whose row has a new name."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bot.engine.audience import only
from bot.engine.hidden import OPEN, POST_COLUMN, STANDING, USES, is_own_table
from bot.engine.ruling import Change
from bot.game.cells import has_value, value_in
from bot.game.tracker_view import TrackerView, overlaid
from bot.ledger.entry import Entry
from bot.ledger.hand_edit import HandEdit
from bot.polling.poll import Poll
from bot.rulings.renames import follow_rename
from parsers.blog.messages import Author
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable, values


def follow_account(poll: Poll, author: Author) -> None:
    """Bind an account to its row when it is first heard from, and follow it if both have been renamed."""
    if (old := poll.accounts.former_name(author)) and (new := poll.accounts.player_of(author)):
        rename_player(poll, old, new)
    poll.accounts.claim(author)


def is_renamed_row(before: Tracker, old: Address, after: Tracker, new: Address) -> bool:
    """Whether a row that came has the cells of one that went, but perhaps for the name in them."""
    try:
        cells = {column: before.get(old._replace(column=column)) or "" for column in before.columns(old.table)}
    except Unreadable:
        return False
    return all(
        any(has_value(after, new._replace(column=column), each) for each in (text, _in_cell(text, old.row, new.row)))
        for column, text in cells.items()
    )


def rename_player(poll: Poll, old: str, new: str) -> None:
    """Nothing follows if the new name is someone else's."""
    if not poll.accounts.rename(old, new):
        return
    follow_rename(poll, _PlayerRenamer(old, new, poll.tracker))
    for item in poll.ledger.pending_items(""):
        if item.kind in ("private", "order") and fold(item.author.name) == fold(old):
            poll.ledger.revise_item(replace(item, author=Author(None, new)), None)
    for notice in poll.ledger.notices("private"):
        if only(old).may_see(notice.audience):
            poll.ledger.update_notice(replace(notice, audience=only(new)))


def _in_cell(text: str, old: str, new: str) -> str:
    """A cell that is the old name, or that lists or counts it, with the new one in its place."""

    def renamed(item: str) -> str:
        name = item if fold(item) == fold(old) else values.read_item(item)[0]
        return item.replace(name, new, 1) if fold(name) == fold(old) else item

    items = values.read_list(text, known=[old])
    new_items = list(map(renamed, items))
    return text if new_items == items else values.write_list(new_items, like=text)


class _PlayerRenamer:
    def __init__(self, old: str, new: str, view: TrackerView) -> None:
        self._old, self._new = old, new
        self._tracker, self._parse = view.current, view.parse

    def row(self, name: str) -> str:
        return self._new if fold(name) == fold(self._old) else name

    def _value(self, text: str) -> str:
        return _in_cell(text, self._old, self._new)

    def hidden_cell(self, address: Address, value: str) -> tuple[Address, str]:
        table, row, column = address
        if table in (OPEN, STANDING):
            return address, value
        suffix = f" {fold(self._old)}"
        if table == USES and "#" in column and fold(column).endswith(suffix):  # a limit "for each target"
            column = f"{fold(column).removesuffix(suffix)} {self._new}"
        holds_names = not column or not (is_own_table(table) or column == POST_COLUMN)
        return Address(table, self.row(row), column), self._value(value) if holds_names else value

    def tracker_change(self, change: Change) -> Change:
        """A ruling follows the tracker: where that still has the old name, so does the ruling."""
        address = change.address
        if value_in(self._tracker, address._replace(column="")) is None:
            address = address._replace(row=self.row(address.row))
        current = value_in(self._tracker, address) or ""
        if self._value(current) != current:
            return replace(change, address=address)
        before, after = (text and self._value(text) for text in (change.before, change.after))
        return replace(change, address=address, before=before, after=after)

    def entry(self, entry: Entry) -> Entry:
        if entry.order and entry.item:
            player = self.row(entry.order.player)
            item = replace(entry.item, author=Author(None, player))
            return replace(entry, item=item, order=replace(entry.order, player=player))
        return replace(entry, who=self.row(entry.who))

    def hand_edit(self, edit: HandEdit) -> HandEdit:
        """So that it can still answer for a move that is held, or is seen late."""
        before, after = self._page(edit.before), self._page(edit.after)
        return replace(edit, player=self.row(edit.player), before=before, after=after)

    def _page(self, text: str) -> str:
        page, changes = self._parse(text), []
        for cell in _cells_in(page):
            value = value_in(page, cell)
            same = Change(cell, value, value)
            if value is None or (renamed := self.tracker_change(same)) == same:
                continue
            changes.append(renamed)
            if renamed.address.row != cell.row and not cell.column:
                changes.append(Change(cell, value, None))
        return overlaid(page, changes).text


def _cells_in(page: Tracker) -> Iterator[Address]:
    """Its single values, its rows and their cells."""
    yield from (Address("", "", label) for label in page.labels)
    for table in page.tables:
        with suppress(Unreadable):
            columns = ["", *page.columns(table)]
            yield from (Address(table, row, column) for row in page.rows(table) for column in columns)
