"""Opening the ledger's file: its schema, its version and its permissions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import TypeAdapter, ValidationError

from bot.errors import Trouble, UsageError
from bot.ledger.migrations import ADDED_IN_FORMAT_2, MIGRATIONS

SCHEMA_VERSION = 1 + len(MIGRATIONS)
_APPLICATION_ID = 0x4E6F6D42  # "NomB"

# Each `data` is the JSON of a dataclass in this package; the other columns are there to find it by.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE facts (name TEXT PRIMARY KEY, data TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE cells (
    tab TEXT, row TEXT, col TEXT, value TEXT NOT NULL, UNIQUE (tab, row, col)
);
CREATE INDEX cells_by_column ON cells (col, tab);
CREATE TABLE accounts (id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, player TEXT);
CREATE TABLE threads (id TEXT PRIMARY KEY, time REAL NOT NULL, category TEXT NOT NULL, data TEXT NOT NULL);
CREATE INDEX threads_by_time ON threads (time);
CREATE INDEX threads_by_category ON threads (category, time);
CREATE TABLE items (
    id TEXT PRIMARY KEY, post TEXT NOT NULL, due REAL, written REAL NOT NULL, position INTEGER NOT NULL,
    digest TEXT, data TEXT NOT NULL
);
CREATE INDEX items_by_post ON items (post, written);
CREATE INDEX items_due ON items (due, written, post, position) WHERE due IS NOT NULL;
CREATE TABLE entries (
    seq INTEGER PRIMARY KEY, ref TEXT NOT NULL UNIQUE, stage TEXT NOT NULL, item TEXT, revision INTEGER,
    data TEXT NOT NULL
);
CREATE INDEX entries_by_stage ON entries (stage);
CREATE INDEX entries_by_item ON entries (item);
CREATE INDEX entries_by_revision ON entries (revision);
CREATE TABLE notices (
    seq INTEGER PRIMARY KEY, ref TEXT NOT NULL, number INTEGER NOT NULL, stage TEXT NOT NULL, time REAL NOT NULL,
    rationed_for TEXT, data TEXT NOT NULL, UNIQUE (ref, number)
);
CREATE INDEX notices_by_stage ON notices (stage);
CREATE INDEX notices_rationed ON notices (rationed_for, time) WHERE rationed_for IS NOT NULL;
CREATE TABLE markers (post TEXT, marker TEXT, PRIMARY KEY (post, marker)) WITHOUT ROWID;
CREATE TABLE rolls (
    seq INTEGER PRIMARY KEY, ref TEXT NOT NULL, die TEXT NOT NULL, unlogged INTEGER NOT NULL, data TEXT NOT NULL,
    UNIQUE (ref, die)
);
CREATE INDEX rolls_unlogged ON rolls (seq) WHERE unlogged;
CREATE TABLE edits (revision INTEGER PRIMARY KEY, time REAL NOT NULL, data TEXT NOT NULL);
{"; ".join(ADDED_IN_FORMAT_2)};
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

T = TypeVar("T")
# "read" cannot write, and sees the ledger as it was when opened. A "copy" can be written, and lives in memory.
Access = Literal["write", "read", "copy"]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump(kind: type[T], value: T) -> str:
    return _adapter(kind).serializer.to_json(value).decode()  # type: ignore[arg-type]  # a type can be hashed


def load(kind: type[T], data: str) -> T:
    try:
        value: T = _adapter(kind).validator.validate_json(data)  # type: ignore[arg-type]
    except ValidationError as error:  # its text would quote the record, which may be a secret
        raise sqlite3.DatabaseError("a record cannot be read") from error
    return value


def connect(path: Path | None, access: Access) -> sqlite3.Connection:
    """The ledger at `path`, in today's format. Only "write" makes the file, or changes it."""
    if path is None or (access != "write" and (not path.exists() or not path.stat().st_size)):
        return _checked(_in_memory(), path)
    try:
        os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        if access == "write" and path.stat().st_mode & 0o077:
            path.chmod(0o600)  # it holds secrets, and a restored backup may have lost its mode
        database = _checked(sqlite3.connect(path, timeout=60, check_same_thread=False), path)
        return _for_writing(database, path) if access == "write" else _for_looking(database, access)
    except OSError as error:
        raise UsageError(f"Cannot open the ledger {path}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise trouble_with(path, error) from None


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", check_same_thread=False)


def _for_writing(database: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    with _unless_beaten_to_it(database):
        database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA cache_size = -20000")  # KB, which only a long catch-up fills
    database.execute("PRAGMA wal_autocheckpoint = 10000")  # pages; a catch-up writes the same few again and again
    _migrate(database, backed_up=path)
    return database


def _for_looking(database: sqlite3.Connection, access: Access) -> sqlite3.Connection:
    if access == "copy" or _version(database) < SCHEMA_VERSION:
        with closing(database) as file:
            file.backup(database := _in_memory())
        _migrate(database)
    if access == "read":
        database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN")  # so that a poll which commits meanwhile is seen whole or not at all
    return database


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _migrate(database: sqlite3.Connection, backed_up: Path | None = None) -> None:
    """Bring an older ledger up to date, in one transaction. The file `backed_up` is first copied beside itself."""
    if _version(database) == SCHEMA_VERSION:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        version = _version(database)  # another process may have had the lock first
        if backed_up and version < SCHEMA_VERSION:
            _back_up(backed_up, backed_up.with_name(f"{backed_up.name}.v{version}-backup"))
        for migration in MIGRATIONS[version - 1 :]:
            migration(database)
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _back_up(path: Path, backup: Path) -> None:
    """Only a whole copy takes the backup's name."""
    part = backup.with_name(f"{backup.name}.part")
    part.unlink(missing_ok=True)  # from a run that was killed
    part.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(part)) as target:
            source.backup(target)
        part.replace(backup)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def _unless_beaten_to_it(database: sqlite3.Connection) -> Iterator[None]:
    """Two copies started at once both set up a new ledger, and one of them is enough."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if "already exists" not in str(error) and error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        database.rollback()


def _checked(database: sqlite3.Connection, path: Path | None) -> sqlite3.Connection:
    database.execute("PRAGMA temp_store = MEMORY")
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        with _unless_beaten_to_it(database):
            database.executescript(_SCHEMA)
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise UsageError(f"{path} is not a nomicbot ledger. Name another file as `ledger` in the config.")
    if (version := _version(database)) > SCHEMA_VERSION:
        raise UsageError(f"The ledger {path} has format {version}, from a newer nomicbot. Upgrade nomicbot.")
    return database


def trouble_with(path: Path | None, error: sqlite3.Error) -> Trouble:
    if type(error) is sqlite3.DatabaseError:  # no later run could get past this
        return UsageError(f"The ledger {path} is damaged: {error}. To go on, restore it from a backup.")
    if isinstance(error, sqlite3.OperationalError):
        advice = "See that the disk has room and the file can be written; the next run carries on."
    else:
        advice = "If the file is damaged, restore it from a backup."
    return Trouble(f"The ledger {path} cannot be used: {error}. {advice}")
