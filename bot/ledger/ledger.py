"""Writing the ledger's records. Nothing lasts until `commit`."""

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from bot.engine.ruling import Die
from bot.ledger.cells import Cells
from bot.ledger.database import Access, connect, dump
from bot.ledger.entry import Entry
from bot.ledger.facts import Fact, WorkingFacts
from bot.ledger.hand_edit import EditVerdict, HandEdit
from bot.ledger.notice import Notice
from bot.ledger.reader import FACT_BY_NAME, THREAD_BY_ID, LedgerReader
from bot.ledger.records import Item, ThreadRecord
from bot.ledger.roll import StoredRoll
from parsers.blog.messages import Author

T = TypeVar("T")


class Ledger(LedgerReader):
    cells: Cells

    def __init__(self, path: Path | None = None, access: Access = "write") -> None:
        """With no `path`, it is a new one in memory."""
        super().__init__(connect(path, access), path)
        self.cells = Cells(self._sql)

    def in_turn(self) -> AbstractContextManager[None]:
        """For as long as no other process can write, what has been read need not be read again."""
        return self._sql.alone()

    def commit(self) -> None:
        self._database.commit()

    def roll_back(self) -> None:
        self._sql.roll_back()

    def consolidate(self) -> None:
        """Empty the write-ahead log into the file, so that a copy of that alone is whole and may be put back."""
        patience = self._run("PRAGMA busy_timeout")[0][0]
        self._run("PRAGMA busy_timeout = 0")  # while something is reading, it is left to the next poll
        try:
            self._run("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self._run(f"PRAGMA busy_timeout = {patience}")

    # Single facts, by name

    def put(self, fact: Fact[T], value: T) -> None:
        self._put_json(fact.name, dump(fact.kind, value))

    def put_all(self, facts: WorkingFacts) -> None:
        """Write those that have changed."""
        for name, data in facts.take_changes().items():
            self._put_json(name, data)

    def _put_json(self, name: str, data: str) -> None:
        # A fact that is already so is not written, which spares its commit a wait for the disk.
        if self.fact_as_json(name) != data:
            query = "INSERT INTO facts VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data"
            self._sql.replace((FACT_BY_NAME, name), [(data,)], query, name, data)

    # Blog accounts

    def see_account(self, author: Author) -> None:
        if author.id is not None and not author.is_bot:
            query = "INSERT INTO accounts VALUES (?, ?, NULL) ON CONFLICT DO UPDATE SET name = excluded.name"
            if (author.name,) not in self._recall("accounts", "SELECT name FROM accounts WHERE id = ?", author.id):
                self._run(query, author.id, author.name)

    def bind(self, account: str, player: str | None) -> None:
        query = "INSERT INTO accounts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET player = excluded.player"
        self._run(query, account, player or "", player)

    # Posts

    def put_thread(self, record: ThreadRecord) -> None:
        post, category, data = record.post, record.post.category, dump(ThreadRecord, record)
        for each in (category, self.category(post.id)):
            self._sql.forget(f"threads: {each}")
        query, values = "REPLACE INTO threads VALUES (?, ?, ?, ?)", (post.id, post.time.timestamp(), category, data)
        self._sql.replace((THREAD_BY_ID, post.id), [(data, category)], query, *values)

    # The blog's side of the timeline

    def put_item(
        self, item: Item, due: datetime | None, written: datetime, position: int = 0, digest: str | None = None
    ) -> None:
        """Store an item, to be dealt with when `due`. Only messages that stand on the blog have a `digest`."""
        values = (item.post, due and due.timestamp(), written.timestamp(), position, digest, dump(Item, item))
        self._run("REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)", _item_id(item), *values)

    def revise_item(self, item: Item, digest: str | None) -> None:
        self._run("UPDATE items SET digest = ?, data = ? WHERE id = ?", digest, dump(Item, item), item.key)

    def mark_deleted(self, key: str) -> None:
        """A message that was never dealt with is forgotten; any other is kept, lest it come back and count twice."""
        self._run("DELETE FROM items WHERE id = ? AND due IS NOT NULL", key)
        self._run("UPDATE items SET digest = '' WHERE id = ?", key)

    def take_item(self, item: Item) -> None:
        if item.index or item.kind not in ("post", "comment"):
            self._run("DELETE FROM items WHERE id = ?", _item_id(item))
        else:
            self._run("UPDATE items SET due = NULL WHERE id = ?", item.key)

    def take_chat(self, post: str, until: datetime, unless_it_has: str) -> int:
        """Take and count a thread's comments that lack a word, and whose authors are bound under the names they use."""
        query = """UPDATE items SET due = NULL
            WHERE post = ? AND due <= ? AND position >= 0 AND digest IS NOT NULL AND NOT instr(lower(data), ?)
                AND json_extract(data, '$.author.name') =
                    (SELECT player FROM accounts WHERE accounts.id = json_extract(data, '$.author.id'))"""
        before = self._database.total_changes
        self._run(query, post, until.timestamp(), unless_it_has)
        return self._database.total_changes - before

    def put_back(self, item: Item, due: datetime) -> None:
        """Return an item that was just taken to the front of the timeline."""
        if item.index:
            self.put_item(item, due, item.time)
        else:
            self._run("UPDATE items SET due = ? WHERE id = ?", due.timestamp(), item.key)

    # Rulings

    def put_entry(self, entry: Entry) -> None:
        query = """INSERT INTO entries (ref, stage, item, revision, data) VALUES (?, ?, ?, ?, ?) ON CONFLICT
            DO UPDATE SET stage = excluded.stage, item = excluded.item, revision = excluded.revision,
                data = excluded.data"""
        self._run(query, entry.ref, entry.stage, entry.item and entry.item.key, entry.revision, dump(Entry, entry))

    # Notices

    def add_notice(self, notice: Notice, rationed_for: str | None = None) -> None:
        notice.number = 1 + self.count_notices(notice.ref)
        query = "INSERT INTO notices (ref, number, stage, time, rationed_for, data) VALUES (?, ?, ?, ?, ?, ?)"
        values = (notice.stage, notice.time.timestamp(), rationed_for, dump(Notice, notice))
        self._run(query, notice.ref, notice.number, *values)

    def update_notice(self, notice: Notice) -> None:
        query = "UPDATE notices SET stage = ?, data = ? WHERE ref = ? AND number = ?"
        self._run(query, notice.stage, dump(Notice, notice), notice.ref, notice.number)

    def see_marker(self, post: str, marker: str, verdict: str) -> None:
        self._run("INSERT OR IGNORE INTO markers VALUES (?, ?, ?)", post, marker, verdict)

    # Rolls

    def add_roll(self, stored: StoredRoll, *, to_log: bool) -> None:
        query = "INSERT INTO rolls (ref, die, unlogged, data) VALUES (?, ?, ?, ?)"
        self._run(query, stored.ref, dump(Die, stored.roll.die), to_log, dump(StoredRoll, stored))

    def mark_rolls_logged(self) -> None:
        self._run("UPDATE rolls SET unlogged = 0 WHERE unlogged")

    # Recent hand edits

    def add_edit(self, edit: HandEdit) -> None:
        self._run("REPLACE INTO edits VALUES (?, ?, ?)", edit.revision, edit.time.timestamp(), dump(HandEdit, edit))

    def put_edit_verdict(self, verdict: EditVerdict) -> None:
        values = (verdict.revision, verdict.time.timestamp(), verdict.verdict, dump(EditVerdict, verdict))
        self._run("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", *values)

    def add_fingerprint(self, digest: str, revision: int) -> None:
        query = """INSERT INTO fingerprints VALUES (?, ?)
            ON CONFLICT DO UPDATE SET revision = min(revision, excluded.revision)"""
        self._run(query, digest, revision)

    def forget_edits(self, before: datetime) -> None:
        self._run("DELETE FROM edits WHERE time < ?", before.timestamp())


def _item_id(item: Item) -> str:
    return f"{item.key}#{item.index}" if item.index else item.key
