"""The public dice log: a wiki page of one entry a line, which only ever grows.

Version 1 of the format is frozen, down to its introduction and its escaping, because old logs must still verify.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime

from bot.dice.chain import KeyChain

INTRODUCTION = (
    "This page lists the referee's public rolls. Each comes from its day's secret key, which the commitment below "
    "fixed in advance and which is revealed here when the day (UTC) is over. Anyone can check them with "
    "<code>nomicbot dice verify</code>. '''Please do not edit this page:''' any change makes that check fail."
)

_DAY = r"(\d{4}-\d\d-\d\d)"
_HEX = r"<code>([0-9a-f]{64})</code>"
_NUMBER = r"([1-9]\d{0,77})"
_TEXT = r"[A-Za-z0-9 .&#;-]*"
_COMMITMENT = re.compile(rf"'''Dice log, version 1\.''' Keys from {_DAY} have the commitment {_HEX}")
_KEY = re.compile(rf"\* {_DAY} '''key''' {_HEX} \(rolls that day: (\d{{1,9}})\)")
_ROLL = re.compile(
    rf"\* {_DAY} ({_TEXT}) roll {_NUMBER}: DICE{_NUMBER} = '''{_NUMBER}'''"
    rf"(?:, '''{_TEXT}''' from: ({_TEXT}(?:, {_TEXT})*)\.)?(?: \(by ({_TEXT})\))?(?: \(posted ([\d :-]{{19}})\))?"
)


@dataclass(frozen=True, slots=True)
class Commitment:
    first_day: date
    digest: bytes

    @property
    def line(self) -> str:
        digest = f"<code>{self.digest.hex()}</code>"
        return f"'''Dice log, version 1.''' Keys from {self.first_day} have the commitment {digest}"


@dataclass(frozen=True, slots=True)
class RevealedKey:
    day: date
    key: bytes
    rolls: int  # how many that day had, so that none can be dropped or moved to a day still unrevealed

    @property
    def line(self) -> str:
        return f"* {self.day} '''key''' <code>{self.key.hex()}</code> (rolls that day: {self.rolls})"


@dataclass(frozen=True, slots=True)
class LoggedRoll:
    day: date
    ref: str
    position: int
    sides: int
    face: int
    options: tuple[str, ...] = ()  # for a choice, its faces in order
    who: str = ""
    posted: datetime | None = None

    def __post_init__(self) -> None:
        if self.position < 1 or not 1 <= self.face <= self.sides or len(self.options) not in (0, self.sides):
            raise ValueError(f"{self} is not a possible roll.")

    @property
    def line(self) -> str:
        line = f"* {self.day} {_escape(self.ref)} roll {self.position}: DICE{self.sides} = '''{self.face}'''"
        if self.options:
            options = [_escape(option) for option in self.options]
            line += f", '''{options[self.face - 1]}''' from: {', '.join(options)}."
        if self.who:
            line += f" (by {_escape(self.who)})"
        if self.posted:
            line += f" (posted {self.posted.astimezone(UTC):%Y-%m-%d %H:%M:%S})"
        return line


LogLine = Commitment | RevealedKey | LoggedRoll


def log_title(bot: str, tracker: str) -> str:
    return f"User:{bot}/Dice/{tracker}"


def read_entry(line: str) -> LogLine | None:
    """The entry that is written exactly so, if there is one."""
    entry: LogLine | None = None
    with suppress(ValueError, OverflowError):  # an impossible date, face or character
        if found := _ROLL.fullmatch(line):
            day, ref, position, sides, face, options, who, posted = found.groups()
            entry = LoggedRoll(
                date.fromisoformat(day),
                _unescape(ref),
                int(position),
                int(sides),
                int(face),
                () if options is None else tuple(map(_unescape, options.split(", "))),
                _unescape(who or ""),
                datetime.fromisoformat(f"{posted}Z") if posted else None,
            )
        elif found := _KEY.fullmatch(line):
            entry = RevealedKey(date.fromisoformat(found[1]), bytes.fromhex(found[2]), int(found[3]))
        elif found := _COMMITMENT.fullmatch(line):
            entry = Commitment(date.fromisoformat(found[1]), bytes.fromhex(found[2]))
    return entry if entry and entry.line == line else None


def extend_log(text: str | None, chain: KeyChain, rolls: Sequence[LoggedRoll], reveal_through: date | None) -> str:
    """The page with whatever it lacks appended: this chain's commitment, then rolls, then keys.

    Pass as `reveal_through` only a day that is over and whose rolls are all on the page or in `rolls`.
    """
    text = text if text and text.strip() else INTRODUCTION
    heading = Commitment(chain.first_day, bytes.fromhex(chain.commitment)).line

    # Lines are compared as text, which is several times cheaper than reading each entry.
    present: set[str] = set()
    under_heading = False
    for line in text.split("\n"):
        if _COMMITMENT.match(line):
            under_heading = line.rstrip() == heading
        elif under_heading:
            present.add(_identity(line))

    added = []
    for line in (roll.line for roll in rolls):
        if _identity(line) not in present:
            present.add(_identity(line))
            added.append(line)

    if reveal_through and reveal_through >= chain.first_day:
        rolls_on = Counter(line[2:12] for line in present if ": DICE" in line)
        for ordinal in range(chain.first_day.toordinal(), reveal_through.toordinal() + 1):
            day = date.fromordinal(ordinal)
            if rolls_on[str(day)] or day == reveal_through:
                line = RevealedKey(day, chain.key(day), rolls_on[str(day)]).line
                if _identity(line) not in present:
                    added.append(line)

    if not under_heading:
        added = ["", heading, *added]
    if not added:
        return text
    return text + ("" if text.endswith("\n") else "\n") + "\n".join(added)


def _identity(line: str) -> str:
    """A line without its remarks in brackets."""
    return line.partition(" (")[0].rstrip()


def _escape(text: str) -> str:
    """Plain ASCII that no wiki reads as markup, or alters when it saves."""
    return re.sub(r"[^A-Za-z0-9 .-]", lambda found: f"&#{ord(found[0])};", text)


def _unescape(text: str) -> str:
    return re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), text)
