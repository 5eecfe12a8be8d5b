"""A row's Limit cell."""

import re
from dataclasses import dataclass

from bot.engine.draft import Draft
from bot.engine.limits import Limit, gap_for, use_limit, with_remark
from bot.house.play import Play
from bot.house.values import shown
from bot.house.world import World
from parsers.house.syntax import Mistake
from parsers.names import SMALL_NUMBERS, did_you_mean, excerpt, fold

MAX_TIMES = 1000
_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 168}
_COUNTS = {"once": 1, "twice": 2, "thrice": 3, **SMALL_NUMBERS}
_TIMES = re.compile(
    r"(?:(?:up to|at most|only) )?(?:(once|twice|thrice)|(\w{1,9}) ?(?:times?|x|(?<=\d)(?= ?/| per | an? )))\b ?"
)
_EACH = r"(?:for each|for every|in each|in any|in an?|per|each|every|an?|/) ?"
_COMMUNAL = r",? ?\(?\b(?:communal(?:ly)?|for (?:everybody|everyone)(?: together)?)\b\)?,?"
_EXAMPLES = ("daily", "weekly", "daily communal", "once", "twice a day", "3 times a week", "once every 6 hours")


@dataclass(frozen=True)
class Allowance:
    limit: Limit
    slot: str = ""  # it is counted apart for each value of this
    shared: str = ""  # it is counted together with the other rows that give this name

    def __str__(self) -> str:
        return str(self.limit)

    def use(self, play: Play, draft: Draft, place: int) -> None:
        """Count one use. `place` is this one's among its row's limits, and is part of the name in the ledger."""
        name = f"house shared#{self.shared}" if self.shared else f"{play.action}#{place}"
        name += f" {shown(play.named.get(self.slot, ''))}" if self.slot else ""
        use_limit(draft, self.limit, play.me, name, play.game.now, gap_for(self.limit, play.game))


def read_limits(text: str, slots: list[str], world: World) -> list[Allowance]:
    parts = (part.strip(" .") for part in re.split(r"[;\n]", text))
    return [
        _allowance(part, slots, world) for part in parts if fold(part) not in ("", "unlimited", "no limit", "any time")
    ]


def _allowance(typed: str, slots: list[str], world: World) -> Allowance:
    text, is_communal = re.subn(_COMMUNAL, " ", fold(typed))
    text, _, shared = (part.strip(" ,") for part in text.partition("shared as "))
    text = " ".join(re.sub(r"\baction$", "", text).split())
    each = (
        re.search(rf",? {_EACH}\{{?({'|'.join(re.escape(fold(slot)) for slot in slots)})\}}?$", text) if slots else None
    )
    text = text[: each.start()] if each else re.sub(rf",? {_EACH}player$", "", text)
    limit = _limit(text, typed, world)
    if each or shared:
        whose = f" for each {each[1]}" if each else ""
        limit = with_remark(limit, whose + (f" (shared as {shared})" if shared else ""))
    return Allowance(limit.communal if is_communal else limit, each[1] if each else "", shared)


def _limit(text: str, typed: str, world: World) -> Limit:
    times = 1
    if found := _TIMES.match(text):
        word, text = found[1] or found[2], text[found.end() :]
        times = int(word) if word.isdecimal() else _COUNTS.get(word, 0)
        if not 1 <= times <= MAX_TIMES:
            raise Mistake(f"A limit allows from 1 to {MAX_TIMES:,} times, written in digits, not {excerpt(word)}.")
    period = re.sub(rf"^{_EACH}(?<=[ /])", "", {"daily": "day", "weekly": "week", "hourly": "hour"}.get(text, text))
    if period in ("day", "week"):
        return Limit("day" if period == "day" else "week", f"a {period}", _times=times)
    if span := re.fullmatch(r"([1-9]\d{0,3})? ?(minute|hour|day|week)s?(?: cooldown)?", period):
        name = f"every {span[1]} {span[2]}{'s' * (span[1] != '1')}" if span[1] else f"every {span[2]}"
        return Limit("hours", name, _hours=int(span[1] or 1) * _HOURS[span[2]], _times=times)
    label = re.sub(r"^(?:time |change (?:of|to|in) |new )?(?:the )?| (?:is set|changes|is changed)$", "", period)
    if (field := world.singles.field(label)) and not field.hidden:
        return Limit("value", f"each time that {field.name} is set", field.name, _times=times)
    if period in ("ever", "only", "game", "dynasty") or (found and not period):
        return Limit("ever", "", _times=times)
    hint = did_you_mean(typed, [*_EXAMPLES, *(f"once per {field.name}" for field in world.singles.fields)], 70)
    advice = f' Limits are like "{"; ".join(_EXAMPLES)}", or "once per" and a single value of the tracker.'
    raise Mistake(f"{excerpt(typed)} is not a limit.{hint or advice}")
