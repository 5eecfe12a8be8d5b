"""The shape of a When cell. Its names, values and conditions are left as typed, for the game to resolve."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from parsers.house.pieces import split_unquoted
from parsers.house.schedules import SPAN, OneTime, Schedule, read_schedule, read_span
from parsers.house.syntax import Mistake
from parsers.names import excerpt, fold

Way = Literal["changes", "rises", "falls"]
Deed = Literal["enacted", "failed", "joined", "idle", "returned", "ended"]


@dataclass(frozen=True)
class Becomes:
    condition: str


@dataclass(frozen=True)
class Changes:
    value: str
    way: Way


@dataclass(frozen=True)
class Gains:
    noun: str
    thing: str
    way: Way


@dataclass(frozen=True)
class Added:
    noun: str


@dataclass(frozen=True)
class Makes:
    noun: str
    kinds: tuple[str, ...]  # none for any move


@dataclass(frozen=True)
class Does:
    noun: str
    deeds: tuple[Deed, ...]


@dataclass(frozen=True)
class Resolved:
    deeds: tuple[Deed, ...]
    noun: str = ""  # of "a player's proposal"


@dataclass(frozen=True)
class AtTime:
    value: str
    offset: timedelta = timedelta()


When = Schedule | Becomes | Changes | Gains | Added | Makes | Does | Resolved | AtTime

_OPENING = r"(?i)^(?:when(?:ever)?|(?:each|every|any) time(?: that)?|as soon as|once|if|(?:immediately )?after),? "
_ONE = r"(?:an?|any) (?P<noun>.+?)"
_FATES: dict[str, tuple[Deed, ...]] = {
    r"(?:is )?(?:enacted|passed)|passes|enacts": ("enacted",),
    r"fails|(?:is )?failed": ("failed",),
    r"(?:is )?resolved|resolves": ("enacted", "failed"),
}
_DEEDS: dict[str, tuple[Deed, ...]] = {
    r"joins(?: the (?:game|dynasty))?": ("joined",),
    r"(?:goes|becomes) idle|idles|is idled|leaves the (?:game|dynasty)": ("idle",),
    r"unidles|is unidled|returns(?: from (?:being )?idle)?": ("returned",),
    r"ends|closes|is (?:ended|closed|over)": ("ended",),
}
_WAYS: dict[str, Way] = {
    r"changes|is changed": "changes",
    r"increases|is increased|rises|goes up": "rises",
    r"decreases|is decreased|is reduced|falls|drops|goes down": "falls",
}
# Verbs of change, as the conditions that they make true. Nothing rises to 0.
_AS_CONDITIONS = {
    r"(?:reaches|hits) (?=(?:0|zero)$)|(?:falls|drops|is reduced) to (?=\d+$|zero$)": "is at most ",
    r"(?:reaches|hits) (?=\d+ (?!or )[A-Za-z])": "has at least ",
    r"(?:reaches|hits|rises to) (?=[\d,.]+$)": "is at least ",
    r"(?:falls|drops|goes) below ": "is less than ",
    r"(?:rises|goes) above ": "is more than ",
    r"(?:enters|arrives (?:at|in)|moves (?:to|into)) ": "is in ",
    r"leaves ": "is not in ",
    r"is no longer |stops being |ceases to be ": "is not ",
    r"runs out of ": "has no ",
    r"(?:becomes|changes to|is changed to|(?:falls|drops|is reduced|rises) to(?= .* or (?:less|fewer|more))) ": "is ",
}


def read_when(typed: str) -> When:
    """Raises Mistake."""
    text = " ".join(typed.split()).strip(" .,:")
    if not text:
        raise Mistake('It is blank. Say what sets the rule off, such as "every day at 18:00".')
    try:
        if timed := read_schedule(text) or _from_date(text) or _at_time(text):
            return timed
    except ValueError as error:
        raise Mistake(str(error)) from None
    clause = _clause(text)
    return _news(clause) or _move(clause) or _change(clause) or Becomes(as_condition(text))


def _clause(text: str) -> str:
    """Without its "whenever"."""
    text = re.sub(_OPENING, "", " ".join(text.split()).strip(" .,:"))
    return re.sub(r"(?i)^(?:someone|somebody|anyone|anybody|a new player)\b", "a player", text)


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


def _from_date(text: str) -> OneTime | None:
    found = _match(r"(?:(?:on or )?after|from|(?:when )?it is) (.+)", text)
    schedule = read_schedule(found[1]) if found else None
    return schedule if isinstance(schedule, OneTime) else None


def _at_time(text: str) -> AtTime | None:
    since = rf"(?:when )?(?P<span>{SPAN}) (?:has|have) passed since (?P<value>.+)"
    ago = rf"(?:when )?(?P<value>.+) is (?:more than|at least|over) (?P<span>{SPAN}) ago"
    if found := _match(since, text) or _match(ago, text):
        return AtTime(found["value"], read_span(found["span"]))
    if found := _match(rf"(?P<span>{SPAN}) (?P<way>after|before) (?P<value>.+)", text):
        span = read_span(found["span"])
        return AtTime(found["value"], span if fold(found["way"]) == "after" else -span)
    found = _match(r"at (?:the time (?:in|of) )?(.+)|(?:when )?(.+) (?:is reached|has passed|comes)", text)
    return AtTime(found[1] or found[2]) if found else None


def _deeds(text: str, known: dict[str, tuple[Deed, ...]]) -> tuple[Deed, ...]:
    """Of words such as "joins or unidles"; none unless all of them are known."""
    parts = re.split(r"(?i),? or |, ", text)
    found = [next((deeds for pattern, deeds in known.items() if _match(pattern, part)), ()) for part in parts]
    return tuple(dict.fromkeys(deed for deeds in found for deed in deeds)) if all(found) else ()


def _news(text: str) -> When | None:
    if found := _match(r"(?:an?|any) (?:(?P<noun>.+?)'s )?proposal (?P<fate>.+)", text):
        if fates := _deeds(found["fate"], _FATES):
            return Resolved(fates, found["noun"] or "")
        raise Mistake(f'A proposal "is enacted", "fails" or "is resolved", not {excerpt(found["fate"])}.')
    found = _match(rf"(?:an?|any|the) (?P<noun>.+?) (?P<deeds>(?:{'|'.join(_DEEDS)})(?:,? or .+|, .+)?)", text)
    if _match(r".+ or (?:when )?(?:an?|any) \w+ (?:joins|gains|loses|makes|goes)\b.*", text):
        raise Mistake("A rule is set off by one thing. Write a row for each.")
    if found and (deeds := _deeds(found["deeds"], _DEEDS)):
        return Does(found["noun"], deeds)
    found = _match(r"(?:an?|any) (?:new )?(?P<noun>[^']+?) (?:is (?:added|created|opened)|opens|begins|starts)", text)
    return Added(found["noun"]) if found else None


def _move(text: str) -> Makes | None:
    found = _match(rf"{_ONE} (?:makes|takes|performs|uses|does(?! not)|says) (?P<kinds>.+)", text)
    if not found:
        return None
    if _match(r"(?:an?|any) (?:move|action)", found["kinds"]):
        return Makes(found["noun"], ())
    kinds = split_unquoted(r"(?i),? or |, ", found["kinds"])
    return Makes(found["noun"], tuple(re.sub(r"(?i)^(?:an?|any|the) ", "", kind).strip('"') for kind in kinds))


def _change(text: str) -> Changes | Gains | None:
    if found := _match(
        rf"{_ONE} (?:gains or loses|changes(?! to )|moves to (?:a new|another))(?: their| its)? (?P<thing>.+)", text
    ):
        return Gains(found["noun"], found["thing"], "changes")
    if found := _match(rf"{_ONE} (?:moves|is moved)", text):
        return Gains(found["noun"], "Location", "changes")
    if found := _match(rf"{_ONE} (?:spends|pays) (?P<thing>.+)", text):
        raise Mistake(
            f'The bot cannot tell spending from any other loss. Write "a {found["noun"]} loses {found["thing"]}".'
        )
    if found := _match(rf"{_ONE} (?P<verb>gains|receives|loses) (?:(?:an?|any|some) )?(?P<thing>.+)", text):
        if _match(r"(?:\d|at least |more than |at most ).*", found["thing"]):
            raise Mistake(f'Leave the number out of {excerpt(text)}, and put "the amount is at least ..." in Requires.')
        return Gains(found["noun"], found["thing"], "falls" if fold(found["verb"]) == "loses" else "rises")
    for pattern, way in _WAYS.items():
        if found := _match(rf"(.+) (?:{pattern})", text):
            return Changes(found[1], way)
    return None


def as_phrases(text: str) -> Iterator[tuple[str, str]]:
    """For "a player forages": the noun, with each way in which a move's phrase might begin, such as "i forage"."""
    if found := _match(rf"{_ONE} (?P<verb>\w+s)(?P<rest>(?: .+)?)", text):
        for ending, base in (("s", ""), ("es", ""), ("ies", "y")):
            if found["verb"].endswith(ending):
                yield found["noun"], fold(f"I {found['verb'].removesuffix(ending)}{base}{found['rest']}")


def as_condition(text: str) -> str:
    text = _clause(text)
    for pattern, words in _AS_CONDITIONS.items():
        text = re.sub(rf"(?<= )(?:{pattern})", words, text, count=1)
    return text
