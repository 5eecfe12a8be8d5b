"""Changing over to a renamed term, at the instant when the timeline reaches the rename's first save.

Everything changes at once. A page whose own save comes later, or never, is read as if it had been renamed.
"""

import json
from dataclasses import replace

from bot.cycle.context import RETIRED, STANDING, Cycle, log
from bot.cycle.pages import Page
from bot.cycle.renames import Rename, renames_in, store_renames
from bot.cycle.upkeep import IDLE
from bot.engine.limits import PERIODS, USES
from bot.engine.ruling import Change, is_hidden
from bot.engine.state import OPEN, POST_COLUMN
from bot.ledger.ledger import AT_ONCE
from bot.ledger.records import Entry
from parsers.blog.speech import read_speech
from parsers.tracker import Address


def follow_renames(cycle: Cycle, page: Page) -> bool:
    """Take the page's next revision if it is a rename's first, and say so. If it lacks a rename, give it that."""
    renames, revision = renames_in(cycle.ledger), page.ahead[0]
    if not renames:
        return False
    ref, unfinished = cycle.board.ref_in(revision), []
    first = next((rename for rename in renames if rename.ref == ref and not rename.owed), None)
    for rename in renames:
        if page.title in rename.owed:
            page.ahead[0] = page.ahead[0].with_text(rename.wikitext(text := page.ahead[0].text or ""))
            if page.ahead[0].text == text:
                rename = replace(rename, owed=tuple(title for title in rename.owed if title != page.title))
                if not rename.owed:
                    continue
        if rename is not first:
            unfinished.append(rename)
    store_renames(cycle.ledger, unfinished)
    if first:
        _change_over(cycle, first, page)
    return first is not None and page is cycle.board.page


def _change_over(cycle: Cycle, rename: Rename, saved: Page) -> None:
    ledger, board = cycle.ledger, cycle.board
    cycle.rulebook.bring_up_to_date()  # what is trusted is settled in the old words
    owed = []
    for page in cycle.pages.values():
        if page.current and page is not board.page and (text := rename.wikitext(page.text)) != page.text:
            page.reach(replace(page.current, text=text))
            owed += [] if page is saved else [page.title]
    if saved is board.page:
        board.advance()
        board.rename_overlay(rename)
        for edit in ledger.edits(AT_ONCE):
            ledger.add_edit(replace(edit, before=rename.wikitext(edit.before), after=rename.wikitext(edit.after)))
    cycle.rulebook.amendments.rename(rename, cycle.pages[cycle.config.game.ruleset].text)
    cycle.rulebook.rename_house(rename.wikitext)
    memory = _Memory(cycle, rename)
    ledger.cells.rewrite(memory.cell)
    for entry in ledger.recent_entries():
        ledger.put_entry(memory.entry(entry))
    pairs = ledger.fact("renamed", list[tuple[str, str]]) or []
    if pairs[-len(rename.pairs) :] != rename.pairs:  # it may have been run again
        ledger.set_fact("renamed", list[tuple[str, str]], pairs + rename.pairs)
    store_renames(ledger, renames_in(ledger) + ([replace(rename, owed=tuple(owed))] if owed else []))
    cycle.take_up_words()
    cycle.forget_derived()
    cycle.retry_holds()
    log.info('"%s" is now "%s".', rename.old, rename.new)


class _Memory:
    """The ledger's records in the new words. Posts' ids stay, and so do packs' names for their hidden cells."""

    def __init__(self, cycle: Cycle, rename: Rename) -> None:
        self._rename = rename
        self._posts = {record.post.id for record in cycle.ledger.threads()}

    def cell(self, address: Address, value: str) -> tuple[Address, str]:
        rename, (table, row, column) = self._rename, address
        if table in (OPEN, STANDING, RETIRED.table, USES):
            return address, value
        if table == PERIODS:
            return Address(table, row, rename.header(column)), value
        if table == IDLE:
            cells = json.loads(value or "{}").items()
            return address, json.dumps(
                {rename.header(name): rename.wikitext(raw) if name else raw for name, raw in cells}
            )
        is_post = column == POST_COLUMN or value in self._posts
        row = row if row in self._posts else rename.row(row)
        return Address(table, row, column), value if is_post else rename.text(value)

    def _change(self, change: Change) -> Change:
        if not is_hidden(change.address):
            return self._rename.change(change)
        (address, before), (_, after) = (
            self.cell(change.address, text or "") for text in (change.before, change.after)
        )
        return replace(change, address=address, before=change.before and before, after=change.after and after)

    def entry(self, entry: Entry) -> Entry:
        """So that it can still be written, undone, or judged from its message."""
        entry.ruling.changes = list(map(self._change, entry.ruling.changes))
        if (item := entry.item) and entry.kind == "move" and entry.verdict != "accepted":
            words = read_speech(item.html).text
            offset, entry.end = (len(self._rename.text(words[:place])) for place in (item.offset, entry.end))
            entry.item = replace(item, html=self._rename.wikitext(item.html), offset=offset)
        return entry
