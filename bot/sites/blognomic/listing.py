"""A page of posts as it was read. A page whose bytes have not changed need not be parsed again."""

import hashlib
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, ValidationError

from parsers.blog.layout import ListedPost
from parsers.blog.messages import Author

if TYPE_CHECKING:
    from parsers.blog.pages import BlogPage

_HIDDEN_FIELD = re.compile(rb"""<input\b[^<>]{0,200}\btype=["']?hidden[^<>]{0,500}>""", re.IGNORECASE)


def version_of(page: bytes, context: str) -> str:
    """A digest of a page and of all else that its reading depends on. A form's token is new for each visitor."""
    return hashlib.blake2s(context.encode(errors="replace") + _HIDDEN_FIELD.sub(b"", page)).hexdigest()


class Listing(BaseModel):
    entries: list[ListedPost]
    teasers: dict[str, int]  # comment counts, by slug
    roster: list[Author]
    version: str

    @classmethod
    def of(cls, page: "BlogPage", version: str = "") -> Self:
        return cls(entries=page.entries, teasers=page.teasers, roster=page.roster() or [], version=version)

    @classmethod
    def load(cls, stored: str | None) -> Self | None:
        with suppress(ValidationError):  # there is none, or another release stored it
            return cls.model_validate_json(stored or "")
        return None

    def dump(self) -> str:
        return self.model_dump_json()
