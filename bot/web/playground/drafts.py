"""What has been typed and not yet sent. The page is one form, so every button brings all of it."""

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

Form = Mapping[str, str]
PAGE = "page:"  # before a title, in an edit's key. A cell's key is its id.
_BOXES = ("title", "text", "span", "secret", "column", "teller", "order")


def as_saved(text: str) -> str:
    """As a wiki stores it."""
    return unicodedata.normalize("NFC", text).rstrip(" \n\t\v\0")


def fingerprint(text: str) -> str:
    return hashlib.sha256(as_saved(text).encode()).hexdigest()[:16]


@dataclass
class UnsavedText:
    """Of a page or a cell."""

    text: str
    base: str  # the fingerprint of the text that it began from
    by: str

    @property
    def is_changed(self) -> bool:
        return fingerprint(self.text) != self.base

    def is_behind(self, current: str) -> bool:
        """Whether saving it would wipe out a change that its author has not seen."""
        return self.is_changed and fingerprint(current) not in (self.base, fingerprint(self.text))


@dataclass
class Drafts:
    boxes: dict[str, str] = field(default_factory=dict)  # by the field's name
    edits: dict[str, UnsavedText] = field(default_factory=dict)  # only those with a change

    @property
    def page_titles(self) -> list[str]:
        return [key.removeprefix(PAGE) for key in self.edits if key.startswith(PAGE)]

    @property
    def texts(self) -> list[str]:
        """All that would be a pity to lose."""
        written = [self.boxes.get(name, "") for name in ("title", "text", "order")]
        return [text for text in (*written, *(edit.text for edit in self.edits.values())) if text.strip()]

    def edit_of(self, key: str, current: str, by: str) -> UnsavedText:
        """The one in progress, or else a fresh one."""
        return self.edits.get(key) or UnsavedText(current, fingerprint(current), by)


def drafts_in(form: Form) -> Drafts:
    keys = [name.removeprefix("typed:") for name in form if name.startswith("typed:")]
    edits = {
        key: UnsavedText(form[f"typed:{key}"], form.get(f"base:{key}", ""), form.get(f"by:{key}", "")) for key in keys
    }
    boxes = {name: form[name] for name in _BOXES if name in form}
    return Drafts(boxes, {key: edit for key, edit in edits.items() if edit.is_changed})
