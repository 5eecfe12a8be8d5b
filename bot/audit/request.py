"""What an audit is asked to look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from bot.config.files import read_instant, read_text
from bot.config.model import wiki_title
from bot.errors import UsageError
from parsers.house.page import read_house_page
from parsers.tracker import Unreadable

_DATE_LENGTH = len("2024-03-04")


@dataclass(frozen=True)
class Request:
    since: datetime | None = None
    until: datetime | None = None
    packs: Sequence[str] = ()
    rules: str | None = None  # wikitext, in place of the wiki's House Rules
    rules_page: str = "House Rules"
    emperor: str = ""
    admins: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # each player's row, by wiki user


def read_period(since: str | None, until: str | None) -> tuple[datetime | None, datetime | None]:
    """A day that ends the period is part of it."""
    first, last = _instant("--since", since), _instant("--until", until)
    if last and until and len(until.strip()) <= _DATE_LENGTH:
        last += timedelta(days=1, seconds=-1)
    if first and last and last < first:
        raise UsageError("--until is before --since.")
    return first, last


def _instant(flag: str, typed: str | None) -> datetime | None:
    try:
        return None if typed is None else read_instant(typed)
    except ValueError:
        raise UsageError(f"{flag} must be a day or a time, such as 2024-03-04 or 2024-03-04T18:30Z.") from None


def read_rules(path: Path) -> str:
    text = read_text(path)
    try:
        rows, faults, _ = read_house_page(text)
    except Unreadable as error:
        rows, faults = [], [str(error)]
    if not rows:
        cause = " ".join(faults) or "They are a wiki table with the columns Phrase and Effects."
        raise UsageError(f"{path} has no House Rules that can be read. {cause}")
    return text


def read_title(title: str) -> str:
    try:
        return wiki_title(title)
    except ValueError as error:
        raise UsageError(f"--rules-page {error}.") from None


def read_names(pairs: Sequence[str]) -> dict[str, str]:
    names = {}
    for pair in pairs:
        user, _, row = (part.strip() for part in pair.partition("="))
        if not user or not row:
            raise UsageError(f'--name takes a wiki user and their row in the tracker, as "AnnB=Ann", not "{pair}".')
        names[user] = row
    return names
