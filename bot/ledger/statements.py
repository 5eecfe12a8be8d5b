"""Running the ledger's SQL, and sparing a poll the questions that it asks again and again."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

_MOST_ANSWERS = 100  # that are remembered of one table
_WRITE = re.compile(r"\s*(?:(?:INSERT|REPLACE)[A-Z ]* INTO|UPDATE(?: OR [A-Z]+)?|DELETE FROM) (\w+)")


@lru_cache(maxsize=256)
def _table_written_by(query: str) -> str | None:
    return found[1] if (found := _WRITE.match(query)) else None


class Statements:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._answers: defaultdict[str, dict[tuple[object, ...], list[Any]]] = defaultdict(dict)  # by topic
        self._is_alone = False
        self._left_at: tuple[int, int] | None = None  # the ledger's version when the last turn ended

    def run(self, query: str, *values: object) -> list[Any]:
        if table := _table_written_by(query):
            self._answers[table].clear()
        return self.database.execute(query, values).fetchall()

    def recall(self, topic: str, query: str, *values: object) -> list[Any]:
        """Run a query, unless its answer is known. The caller may not change that.

        Its topic is the one table that it reads, or else a name that whoever writes that table will `forget`.
        """
        if not self._is_alone:
            return self.run(query, *values)
        answers, question = self._answers[topic], (query, *values)
        answer = answers.get(question)
        if answer is None:
            if len(answers) >= _MOST_ANSWERS:
                answers.clear()
            answer = answers[question] = self.database.execute(query, values).fetchall()
        return answer

    def forget(self, topic: str) -> None:
        self._answers.pop(topic, None)

    def replace(self, question: tuple[object, ...], answer: list[Any], query: str, *values: object) -> None:
        """Run a write whose only effect on its table's known answers is to give that query, with its values, this."""
        self.database.execute(query, values)
        answers = self._answers[_table_written_by(query) or ""]
        if question in answers:
            answers[question] = answer

    def roll_back(self) -> None:
        if self.database.in_transaction:
            self._answers.clear()
        self.database.rollback()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """While no other process can write. Answers last from one such turn to the next, if none has in between."""
        others_commits = self.run("PRAGMA data_version")[0][0]
        if self._left_at != (others_commits, self.database.total_changes):
            self._answers.clear()
        self._is_alone, self._left_at = True, None  # a failure may roll back without a word
        try:
            yield
        finally:
            self._is_alone = False
        self._left_at = others_commits, self.database.total_changes
