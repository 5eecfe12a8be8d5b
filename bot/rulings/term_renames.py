"""Changing over to a renamed term, at the instant when the timeline reaches the rename's first save.

Everything changes at once. A page whose own save comes later, or never, is read as if it had been renamed.
"""

import json
from collections.abc import Callable
from dataclasses import replace

from bot.engine.hidden import IDLE, OPEN, PERIODS, POST_COLUMN, RETIRED, STANDING, USES
from bot.engine.ruling import Change
from bot.errors import log
from bot.game.pages import FollowedPage
from bot.game.term_renames import RENAMED, RENAMES, Rename
from bot.ledger.entry import Entry
from bot.ledger.hand_edit import HandEdit
from bot.polling.poll import Poll
from bot.rulings.renames import follow_rename
from parsers.blog.speech import read_speech
from parsers.tracker import Address


def follow_renames(poll: Poll, page: FollowedPage) -> bool:
    """Take the page's next revision if it is a rename's first, and say so. If it lacks a rename, give it that."""
    renames, revision = poll.facts.get(RENAMES), page.ahead[0]
    if not renames:
        return False
    ref, unfinished = poll.tracker.ref_in(revision), []
    first = next((rename for rename in renames if rename.ref == ref and not rename.owed), None)
    for rename in renames:
        if page.title in rename.owed and not _rename_next_revision(page, rename):
            owed = tuple(title for title in rename.owed if title != page.title)
            unfinished += [replace(rename, owed=owed)] if owed else []
        elif rename is not first:
            unfinished.append(rename)
    poll.facts.put(RENAMES, unfinished)
    if first:
        _change_over(poll, first, page)
    return first is not None and page is poll.tracker.page


def _rename_next_revision(page: FollowedPage, rename: Rename) -> bool:
    """Have it read in the new words, and say whether it still had the old ones."""
    text = page.ahead[0].text or ""
    page.ahead[0] = page.ahead[0].with_text(rename.wikitext(text))
    return page.ahead[0].text != text


def _change_over(poll: Poll, rename: Rename, saved: FollowedPage) -> None:
    facts, tracker = poll.facts, poll.tracker
    poll.rulebook.bring_up_to_date()  # what is trusted is settled in the old words
    owed = []
    for page in poll.pages.values():
        if page.current and page is not tracker.page and (text := rename.wikitext(page.text)) != page.text:
            page.reach(replace(page.current, text=text))
            owed += [] if page is saved else [page.title]
    if saved is tracker.page:
        tracker.advance()
    poll.rulebook.amendments.rename(rename, poll.pages[poll.config.game.ruleset].text)
    house = poll.rulebook.house
    follow_rename(poll, _TermRenamer(poll, rename, house.rename(rename.wikitext) if house else None))
    pairs = facts.get(RENAMED) or []
    if pairs[-len(rename.pairs) :] != rename.pairs:  # it may have been run again
        facts.put(RENAMED, pairs + rename.pairs)
    if owed:
        facts.put(RENAMES, [*(facts.get(RENAMES) or []), replace(rename, owed=tuple(owed))])
    poll.reload_terms()
    poll.retry_holds()
    log.info('"%s" is now "%s".', rename.old, rename.new)


class _TermRenamer:
    """The ledger's records in the new words. Posts' ids stay, and so do packs' names for their hidden cells."""

    def __init__(self, poll: Poll, rename: Rename, house_address: Callable[[Address], Address] | None) -> None:
        """House rules keep hidden cells under the game's own words, so `house_address` moves those."""
        self._rename, self._house_address = rename, house_address
        self._posts = {record.post.id for record in poll.ledger.threads()}

    def row(self, name: str) -> str:
        return name if name in self._posts else self._rename.row(name)

    def hidden_cell(self, address: Address, value: str) -> tuple[Address, str]:
        address = self._house_address(address) if self._house_address else address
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
        return Address(table, self.row(row), column), value if is_post else rename.text(value)

    def tracker_change(self, change: Change) -> Change:
        return self._rename.change(change)

    def hand_edit(self, edit: HandEdit) -> HandEdit:
        return replace(edit, before=self._rename.wikitext(edit.before), after=self._rename.wikitext(edit.after))

    def entry(self, entry: Entry) -> Entry:
        """So that a move which is not accepted yet can still be judged from its message."""
        if (item := entry.item) and entry.kind == "move" and entry.verdict != "accepted":
            words = read_speech(item.html).text
            offset, entry.end = (len(self._rename.text(words[:place])) for place in (item.offset, entry.end))
            entry.item = replace(item, html=self._rename.wikitext(item.html), offset=offset)
        return entry
