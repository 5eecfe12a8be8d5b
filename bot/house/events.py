"""The kinds of Event that a page's rows open, and the posts to which its On column ties a row."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.house.layout import Layout, Table
from bot.house.world import World
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt, fold

_OPENING = re.compile(
    r'(?i)"[^"\n]*"|\b(?:open|start|begin)s? (?:an?|the) (\w[\w -]{0,40}?) (?:for|lasting|(?:that|which) lasts)\b'
)
_TITLED = re.compile(r'(?i)(?:an? |the |any )?posts? (?:titled|entitled|called|named|tagged) "?(.+?)"?\.?')


def events_in(effects: Iterable[str]) -> tuple[str, ...]:
    names = (name for text in effects for name in _OPENING.findall(text) if name)
    return tuple(dict.fromkeys(name[:1].upper() + name[1:] for name in names))


def with_events(layout: Layout, names: Iterable[str]) -> Layout:
    for name in names:
        if not World(layout).noun(name):
            layout = replace(layout, tables=(*layout.tables, Table(name, kept="event")))
    return layout


@dataclass(frozen=True)
class Venue:
    """Where a move counts: on one kind of Event, on posts with a title, or else anywhere."""

    event: Table | None = None
    title: str = ""
    warning: str = ""

    def __str__(self) -> str:
        if self.event:
            return f"on an open {self.event.name}"
        return f'on a post whose title has "{self.title}"' if self.title else ""


def read_venue(text: str, world: World) -> Venue:
    """Any other words are a note, as they were before the column meant anything. Raises Mistake."""
    noun = re.sub(r"^(?:an?|the|any) (?:open )?|(?:'s)? post$", "", fold(text).rstrip("."))
    if (table := world.noun(noun)) and table.kept == "event":
        return Venue(event=table)
    if titled := _TITLED.fullmatch(text):
        return Venue(title=titled[1])
    if hint := did_you_mean(noun, [table.name for table in world.tables if table.kept == "event"], 75):
        raise Mistake(f"{excerpt(text)} is not an Event that any row opens.{hint}")
    return _note(text) if text else Venue()


def _note(text: str) -> Venue:
    advice = 'To tie the move to some posts, name an Event that a row opens, or write: posts titled "Market".'
    return Venue(warning=f"In On: {excerpt(text)} is taken for a note, so the move counts on any post. {advice}")
