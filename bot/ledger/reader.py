"""Reading the ledger's records."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sized
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from bot.engine.audience import PUBLIC, Audience, only
from bot.engine.ruling import Die
from bot.ledger.cells import CellReader
from bot.ledger.database import dump, load, trouble_with
from bot.ledger.entry import Entry, Stage
from bot.ledger.facts import Fact
from bot.ledger.hand_edit import EditVerdict, HandEdit
from bot.ledger.notice import Notice
from bot.ledger.records import Item, ThreadRecord
from bot.ledger.roll import StoredRoll
from bot.ledger.statements import Statements

T = TypeVar("T")
_REF_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # none that look alike
_LETTER_FOR_BYTE = _REF_LETTERS.encode() * 8
REF_PATTERN = f"[{_REF_LETTERS}]{{6}}"
FACT_BY_NAME = "SELECT data FROM facts WHERE name = ?"
THREAD_BY_ID = "SELECT data, category FROM threads WHERE id = ?"
_UNSETTLED = frozenset(("held", "disputed", "advised", "saving"))
# For a list after IN, SQLite would build a table each time.
_ANY_UNSETTLED = " UNION ALL ".join(["SELECT 1 FROM entries WHERE stage = ?"] * len(_UNSETTLED)) + " LIMIT 1"
AT_ONCE = datetime.fromtimestamp(0, UTC)  # when the rest of a message is due


def _marks(values: Sized) -> str:
    return ", ".join("?" * len(values))


@lru_cache(maxsize=32)
def _thread_in(data: str) -> ThreadRecord:
    """A thread is looked up at each poll, and at each stage of ruling on one of its messages."""
    return load(ThreadRecord, data)


class LedgerReader:
    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self._database, self.path = database, path
        self._sql = Statements(database)
        self._run, self._recall = self._sql.run, self._sql.recall
        self.cells = CellReader(self._sql)

    def require_whole(self) -> None:
        """Read every page of the file, which is too slow for a poll."""
        with suppress(sqlite3.DatabaseError):
            if self._run("PRAGMA quick_check(1)") == [("ok",)]:
                return
        raise trouble_with(self.path, sqlite3.DatabaseError("it fails SQLite's own check"))

    def close(self) -> None:
        self._database.close()

    def _all(self, kind: type[T], query: str, *values: object) -> list[T]:
        return [load(kind, data) for (data,) in self._run(query, *values)]

    def _one(self, kind: type[T], query: str, *values: object) -> T | None:
        found = self._run(query, *values)
        return load(kind, found[0][0]) if found else None

    # Single facts, by name

    def get(self, fact: Fact[T]) -> T | None:
        data = self.fact_as_json(fact.name)
        return None if data is None else load(fact.kind, data)

    def fact_as_json(self, name: str) -> str | None:
        found = self._recall("facts", FACT_BY_NAME, name)
        return found[0][0] if found else None

    def fingerprint(self, since: datetime, ignoring: tuple[Fact[Any], ...]) -> str:
        """Changes with any ruling, notice or fact but those ignored, and with the threads posted `since`."""
        query = f"""SELECT
            (SELECT group_concat(data) FROM facts
                WHERE name NOT LIKE 'page:%' AND name NOT LIKE 'blog memory:%'
                    AND name NOT IN ({_marks(ignoring)})),
            (SELECT max(seq) FROM entries),
            (SELECT group_concat(data) FROM entries WHERE stage IN ('held', 'disputed', 'advised', 'saving')),
            (SELECT max(revision) FROM verdicts WHERE verdict IN ('illegal', 'unexplained')),
            (SELECT max(seq) FROM notices),
            (SELECT group_concat(stage) FROM notices WHERE stage IN ('waiting', 'unseen')),
            group_concat(json_remove(data, '$.read_to', '$.version', '$.post.html')),
            group_concat(CASE json_extract(data, '$.post.status') WHEN 'open' THEN
                (SELECT group_concat(digest) FROM items WHERE post = threads.id) END)
            FROM (SELECT * FROM threads WHERE time >= ? ORDER BY time, id) AS threads"""
        return str(self._run(query, *(fact.name for fact in ignoring), since.timestamp()))

    # Blog accounts

    def account_names(self) -> dict[str, str]:
        return dict(self._run("SELECT id, name FROM accounts ORDER BY rowid"))

    def bindings(self) -> dict[str, str]:
        """Each account's player, by id."""
        return dict(self._recall("accounts", "SELECT id, player FROM accounts WHERE player IS NOT NULL"))

    # Posts

    def thread(self, post: str) -> ThreadRecord | None:
        found = self._recall("threads", THREAD_BY_ID, post)
        return _thread_in(found[0][0]) if found else None

    def category(self, post: str) -> str:
        found = self._recall("threads", THREAD_BY_ID, post)
        return found[0][1] if found else ""

    def threads(self, since: datetime = AT_ONCE, category: str | None = None) -> list[ThreadRecord]:
        """Oldest first."""
        if category is None:
            query = "SELECT data FROM threads WHERE time >= ? ORDER BY time"
            return [_thread_in(data) for (data,) in self._run(query, since.timestamp())]
        query = "SELECT data FROM threads WHERE category = ? AND time >= ? ORDER BY time"
        found = self._recall(f"threads: {category}", query, category, since.timestamp())
        return [load(ThreadRecord, data) for (data,) in found]

    def open_threads(self, since: datetime) -> list[ThreadRecord]:
        """The votable matters that are open, oldest first."""
        query = """SELECT data FROM threads
            WHERE time >= ? AND json_extract(data, '$.post.status') = 'open' ORDER BY time"""
        return self._all(ThreadRecord, query, since.timestamp())

    # The blog's side of the timeline

    def item(self, key: str) -> Item | None:
        return self._one(Item, "SELECT data FROM items WHERE id = ?", key)

    def digests(self, post: str, since: datetime = AT_ONCE) -> dict[str, tuple[str, bool]]:
        """For a post and its comments `since`, by key: the digest, and whether it is still to be dealt with."""
        query = """SELECT id, digest, due IS NOT NULL FROM items
            WHERE (id = ? OR post = ? AND written >= ?) AND digest IS NOT NULL"""
        found = self._run(query, post, post, since.timestamp())
        return {key: (digest, bool(pending)) for key, digest, pending in found}

    def comments(self, post: str) -> list[Item]:
        """The comments that stand on a post, other than the bot's, oldest first."""
        query = "SELECT data FROM items WHERE post = ? AND position >= 0 AND digest != '' ORDER BY written, position"
        return self._all(Item, query, post)

    def next_item(self) -> tuple[datetime, Item] | None:
        query = "SELECT due, data FROM items WHERE due IS NOT NULL ORDER BY due, written, post, position LIMIT 1"
        found = self._recall("items", query)
        return (datetime.fromtimestamp(found[0][0], UTC), load(Item, found[0][1])) if found else None

    def pending_items(self, post: str) -> list[Item]:
        return self._all(Item, "SELECT data FROM items WHERE post = ? AND due IS NOT NULL ORDER BY due, position", post)

    def items_due(self, until: datetime) -> list[Item]:
        """Oldest first."""
        return self._all(Item, "SELECT data FROM items WHERE due <= ? ORDER BY due", until.timestamp())

    def count_due(self, until: datetime) -> int:
        return int(self._recall("items", "SELECT count(*) FROM items WHERE due <= ?", until.timestamp())[0][0])

    # Rulings

    def ref_for(self, key: str) -> str:
        """The short reference that derives from a key, and that no other ruling has."""
        digest = key.encode()
        while True:
            digest = hashlib.sha256(digest).digest()
            ref = digest[:6].translate(_LETTER_FOR_BYTE).decode()
            if (entry := self.entry(ref)) is None or entry.key == key:
                return ref

    def entry(self, ref: str) -> Entry | None:
        return self._one(Entry, "SELECT data FROM entries WHERE ref = ?", ref)

    def progress_of(self, ref: str) -> tuple[Stage, int | None] | None:
        """An entry's stage and revision, without the cost of loading it."""
        return next(iter(self._run("SELECT stage, revision FROM entries WHERE ref = ?", ref)), None)

    def entries(self, *stages: Stage) -> list[Entry]:
        """Oldest first."""
        if _UNSETTLED.issuperset(stages) and not self._recall("entries", _ANY_UNSETTLED, *_UNSETTLED):
            return []  # as it is whenever play is smooth
        return self._all(Entry, f"SELECT data FROM entries WHERE stage IN ({_marks(stages)}) ORDER BY seq", *stages)

    def recent_entries(self, count: int | None = None, audience: Audience = PUBLIC, skip: int = 0) -> list[Entry]:
        """Those that an audience may know of, newest first; by default, all."""
        query = "SELECT data, json_extract(data, '$.order') IS NULL FROM entries ORDER BY seq DESC"
        with closing(self._database.execute(query)) as rows:
            known = (data for data, is_public in rows if is_public or load(Entry, data).is_known_to(audience))
            return [load(Entry, data) for data in islice(islice(known, skip, None), count)]

    def recent_move_times(self, count: int) -> list[datetime]:
        """When the moves among the newest `count` entries were posted. It spares an idle run learning to load one."""
        query = """SELECT json_extract(data, '$.item.time') FROM (SELECT data FROM entries ORDER BY seq DESC LIMIT ?)
            WHERE json_extract(data, '$.kind') = 'move'"""
        return [datetime.fromisoformat(time) for (time,) in self._run(query, count) if time]

    def entries_of(self, item_key: str) -> list[Entry]:
        return self._all(Entry, "SELECT data FROM entries WHERE item = ? ORDER BY seq", item_key)

    def has_rulings(self, post: str) -> bool:
        """Whether a message in that thread has been ruled on."""
        return bool(self._run("SELECT 1 FROM items JOIN entries ON item = items.id WHERE post = ? LIMIT 1", post))

    def entries_in(self, revision: int) -> list[Entry]:
        return self._all(Entry, "SELECT data FROM entries WHERE revision = ? ORDER BY seq", revision)

    def entries_after(self, revision: int) -> list[Entry]:
        """Those whose values are in a later revision."""
        return self._all(Entry, "SELECT data FROM entries WHERE revision > ? ORDER BY revision, seq", revision)

    # Notices

    def count_notices(self, ref: str) -> int:
        return int(self._recall("notices", "SELECT count(*) FROM notices WHERE ref = ?", ref)[0][0])

    def count_rationed(self, author: str, after: datetime) -> int:
        query = "SELECT count(*) FROM notices WHERE rationed_for = ? AND time > ?"
        return int(self._run(query, author, after.timestamp())[0][0])

    def notices(self, *stages: str) -> list[Notice]:
        """Oldest first."""
        query = f"SELECT data FROM notices WHERE stage IN ({_marks(stages)}) ORDER BY seq"
        return self._all(Notice, query, *stages)

    def private_notices(self, audience: Audience, count: int) -> list[Notice]:
        """The latest that an audience may see, newest first."""
        query = "SELECT seq, json_extract(data, '$.audience.player') FROM notices WHERE stage = 'private'"
        seen = sorted((seq for seq, player in self._run(query) if audience.may_see(only(player))), reverse=True)[:count]
        query = f"SELECT data FROM notices WHERE seq IN ({_marks(seen)}) ORDER BY seq DESC"
        return self._all(Notice, query, *seen)

    def notices_between(self, start: datetime, end: datetime) -> list[Notice]:
        """Those that were queued from one instant to another, both included, oldest first."""
        query = "SELECT data FROM notices WHERE time BETWEEN ? AND ? ORDER BY seq"
        return self._all(Notice, query, start.timestamp(), end.timestamp())

    def notices_of(self, ref: str) -> list[Notice]:
        return self._all(Notice, "SELECT data FROM notices WHERE ref = ? ORDER BY number", ref)

    def notices_about(self, key: str) -> list[Notice]:
        """Those that a message caused, and those on it if it is a post, but for any still to be sent. Oldest first."""
        query = """SELECT data FROM notices
            WHERE stage != 'waiting' AND json_extract(data, '$.cause') = ?
                OR stage != 'waiting' AND json_extract(data, '$.post') = ? ORDER BY seq"""
        return self._all(Notice, query, key, key)

    def has_marker(self, post: str, marker: str) -> bool:
        return self.verdict_on_blog(post, marker) is not None

    def verdict_on_blog(self, post: str, marker: str) -> str | None:
        """That of the notice with this marker, if the blog has shown one. It is blank if the notice gives none."""
        found = self._recall("markers", "SELECT verdict FROM markers WHERE post = ? AND marker = ?", post, marker)
        return found[0][0] if found else None

    # Rolls

    def roll(self, ref: str, die: Die) -> StoredRoll | None:
        return self._one(StoredRoll, "SELECT data FROM rolls WHERE ref = ? AND die = ?", ref, dump(Die, die))

    def rolls(self, *, unlogged: bool = False) -> list[StoredRoll]:
        return self._all(StoredRoll, f"SELECT data FROM rolls {'WHERE unlogged' if unlogged else ''} ORDER BY seq")

    # Recent hand edits

    def edits(self, since: datetime) -> Iterator[HandEdit]:
        """Newest first, and one at a time, since each holds the whole page twice."""
        [(newest,)] = self._recall("edits", "SELECT max(time) FROM edits")
        if newest is None or newest < since.timestamp():  # as for most moves
            return
        query = "SELECT revision FROM edits WHERE time >= ? ORDER BY revision DESC"
        for (revision,) in self._run(query, since.timestamp()):
            yield from self._all(HandEdit, "SELECT data FROM edits WHERE revision = ?", revision)

    def edit_verdict(self, revision: int) -> EditVerdict | None:
        return self._one(EditVerdict, "SELECT data FROM verdicts WHERE revision = ?", revision)

    def flagged_edits(self, since: datetime) -> list[EditVerdict]:
        """Newest first."""
        query = """SELECT data FROM verdicts
            WHERE time >= ? AND verdict IN ('illegal', 'unexplained') ORDER BY revision DESC"""
        return self._all(EditVerdict, query, since.timestamp())

    def was_tracker(self, digest: str, before: int) -> bool:
        """Whether a revision earlier than `before` had this fingerprint."""
        return bool(self._run("SELECT 1 FROM fingerprints WHERE digest = ? AND revision < ?", digest, before))
