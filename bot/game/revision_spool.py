"""Keeping the texts of a long page history in a temporary file, so that it need not fit in memory."""

import os
import tempfile
import weakref
from collections.abc import Callable
from dataclasses import fields
from functools import partial

from bot.sites.protocols import Revision


class _SpooledRevision(Revision):
    _read: Callable[[], str]

    def __init__(self, revision: Revision, read: Callable[[], str]) -> None:
        values = {each.name: getattr(revision, each.name) for each in fields(revision) if each.name != "text"}
        for name, value in (values | {"_read": read}).items():
            object.__setattr__(self, name, value)  # it is frozen

    @property
    def text(self) -> str:
        return self._read()


class RevisionSpool:
    """The file lasts as long as any revision that was put on it."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def put(self, revision: Revision) -> Revision:
        """The same revision, but reading its text back whenever that is asked for."""
        start = self._file.seek(0, os.SEEK_END)
        size = self._file.write((revision.text or "").encode(errors="surrogatepass"))
        self._file.flush()
        return _SpooledRevision(revision, partial(self._read, start, size))

    def _read(self, start: int, size: int) -> str:
        self._file.seek(start)
        return self._file.read(size).decode(errors="surrogatepass")
