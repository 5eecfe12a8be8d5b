"""The browsers that are signed in to the console, or wait to be. They outlast a dynasty, so they have their own file.

It holds only hashes of tokens and codes, so a copy of it signs nobody in.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.errors import Trouble
from parsers.blog.messages import Author

CODE_LASTS = timedelta(minutes=10)
SIGN_IN_LASTS = timedelta(days=30)
FORM_LASTS = timedelta(days=1)
CODE_LENGTH = 8
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # none that look alike
_SCHEMA = """
CREATE TABLE IF NOT EXISTS browsers (
    token TEXT PRIMARY KEY, code TEXT NOT NULL UNIQUE, name TEXT NOT NULL, expires REAL NOT NULL,
    account_id TEXT, account_name TEXT, commented REAL
);
CREATE TABLE IF NOT EXISTS forms (id TEXT PRIMARY KEY, expires REAL NOT NULL, outcome TEXT);
"""


@dataclass(frozen=True)
class Browser:
    name: str  # as picked on the page
    expires: datetime
    account: Author | None  # None until the code is posted
    commented: datetime | None  # when that was, by the blog's clock


@dataclass(frozen=True)
class FormOutcome:
    """What came of a form."""

    lines: list[str]
    is_refusal: bool = False


def code_for(token: str) -> str:
    """It derives from the browser's token, so the page can show it again though it is stored nowhere."""
    digest = hashlib.sha256(f"code|{token}".encode()).digest()
    return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest[:CODE_LENGTH])


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class SignIns:
    """What has expired is not there."""

    def __init__(self, database: sqlite3.Connection, now: datetime) -> None:
        self._database, self._now = database, now

    def _run(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(query, values)

    def _after(self, span: timedelta) -> float:
        return (self._now + span).timestamp()

    def begin(self, token: str, name: str) -> None:
        for table in ("browsers", "forms"):
            self._run(f"DELETE FROM {table} WHERE expires <= ?", self._now.timestamp())
        query = "INSERT INTO browsers (token, code, name, expires) VALUES (?, ?, ?, ?)"
        self._run(query, _hashed(token), _hashed(code_for(token)), name, self._after(CODE_LASTS))

    def with_token(self, token: str) -> Browser | None:
        return self._find("token", token)

    def with_code(self, code: str) -> Browser | None:
        return self._find("code", code)

    def _find(self, column: str, secret: str) -> Browser | None:
        query = f"""SELECT name, expires, account_id, account_name, commented FROM browsers
            WHERE {column} = ? AND expires > ?"""
        row = self._run(query, _hashed(secret), self._now.timestamp()).fetchone()
        if row is None:
            return None
        name, expires, account_id, account_name, commented = row
        if account_id is None:
            return Browser(name, _time(expires), None, None)
        return Browser(name, _time(expires), Author(account_id, account_name), _time(commented))

    def confirm(self, code: str, account: Author, commented: datetime) -> None:
        query = "UPDATE browsers SET account_id = ?, account_name = ?, commented = ?, expires = ? WHERE code = ?"
        self._run(query, account.id, account.name, commented.timestamp(), self._after(SIGN_IN_LASTS), _hashed(code))

    def end(self, token: str) -> None:
        self._run("DELETE FROM browsers WHERE token = ?", _hashed(token))

    def end_all(self, account: Author, commented: datetime) -> None:
        """Later sign-ins stand, since a poll that was killed hears the same comment again."""
        self._run("DELETE FROM browsers WHERE account_id = ? AND commented <= ?", account.id, commented.timestamp())

    # Forms that may be sent only once

    def spend(self, form: str) -> bool:
        """Return False if it has been spent before."""
        query = "INSERT OR IGNORE INTO forms (id, expires) VALUES (?, ?)"
        return self._run(query, _hashed(form), self._after(FORM_LASTS)).rowcount == 1

    def settle(self, form: str, outcome: FormOutcome) -> None:
        data = json.dumps([outcome.lines, outcome.is_refusal])
        self._run("UPDATE forms SET outcome = ? WHERE id = ?", data, _hashed(form))

    def outcome(self, form: str) -> FormOutcome | None:
        """None for a form that was never sent. One that is not settled has no lines."""
        row = self._run("SELECT outcome FROM forms WHERE id = ?", _hashed(form)).fetchone()
        if row is None:
            return None
        return FormOutcome(*json.loads(row[0])) if row[0] else FormOutcome([])


def _time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)


@contextmanager
def open_sign_ins(home: Path, now: datetime) -> Iterator[SignIns]:
    """`home` is the ledger that the config names. Changes last once the block ends."""
    path = home.with_name(f"{home.name}.sign-ins")
    try:
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_SCHEMA)
            yield SignIns(database, now)
    except (OSError, sqlite3.Error) as error:
        raise Trouble(f"{path} cannot be used: {error}. If it is damaged, delete it; all sign in again.") from None
