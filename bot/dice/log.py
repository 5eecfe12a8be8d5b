"""The public dice log: a wiki page of one entry a line, which only ever grows.

Version 1 of the format is frozen, down to its introduction and its escaping, because old logs must still verify.
Version 2 adds the beacon to it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime

from bot.dice.beacon import ChainInfo, Round, Terms
from bot.dice.chain import KeyChain, face

INTRODUCTION = (
    "This page lists the referee's public rolls. Each comes from its day's secret key, which the commitment below "
    "fixed in advance and which is revealed here when the day (UTC) is over. Anyone can check them with "
    "<code>nomicbot dice verify</code>. '''Please do not edit this page:''' any change makes that check fail."
)
BEACON_INTRODUCTION = (
    "This page lists the referee's public rolls. Each comes from its day's secret key, which is revealed here when "
    "the day (UTC) is over, and from a round of a public beacon that fell after the move. Anyone can check them "
    "with <code>nomicbot dice verify</code>. '''Please do not edit this page.'''"
)

_DAY = r"(\d{4}-\d\d-\d\d)"
_HEX = r"<code>([0-9a-f]{64})</code>"
_NUMBER = r"([1-9]\d{0,77})"
_TEXT = r"[A-Za-z0-9 .&#;-]*"
_TIME = r"([\d :-]{19})"
_BYTES = r"<code>((?:[0-9a-f]{2})+)</code>"
_COMMITMENT = re.compile(
    rf"'''Dice log, version [12]\.''' Keys from {_DAY} have the commitment {_HEX}"
    rf"(?:\. A roll also takes the first round of the beacon {_HEX} that is at least {_NUMBER} s after its move\.)?"
)
_BEACON = re.compile(
    rf"\* '''beacon''' ({_TEXT}): genesis (\d{{1,10}}), period {_NUMBER}, public key {_BYTES}, group hash {_BYTES}"
)
_KEY = re.compile(rf"\* {_DAY} '''key''' {_HEX} \(rolls that day: (\d{{1,9}})\)")
_ROLL = re.compile(
    rf"\* {_DAY} ({_TEXT}) roll {_NUMBER}: DICE{_NUMBER} = '''{_NUMBER}'''"
    rf"(?:, '''{_TEXT}''' from: ({_TEXT}(?:, {_TEXT})*)\.)?(?: \(by ({_TEXT})\))?(?: \(posted {_TIME}\))?"
    rf"(?: \(round {_NUMBER} for {_TIME}, signature {_BYTES}\)| \(without the beacon, by order of ({_TEXT})\))?"
)


@dataclass(frozen=True, slots=True)
class Commitment:
    first_day: date
    digest: bytes
    terms: Terms | None = None  # in version 2

    @property
    def line(self) -> str:
        keys = f"Keys from {self.first_day} have the commitment <code>{self.digest.hex()}</code>"
        if self.terms is None:
            return f"'''Dice log, version 1.''' {keys}"
        return (
            f"'''Dice log, version 2.''' {keys}. A roll also takes the first round of the beacon "
            f"<code>{self.terms.chain}</code> that is at least {self.terms.margin} s after its move."
        )


@dataclass(frozen=True, slots=True)
class Beacon:
    info: ChainInfo

    @property
    def line(self) -> str:
        info = self.info
        return (
            f"* '''beacon''' {_escape(info.name)}: genesis {info.genesis}, period {info.period}, "
            f"public key <code>{info.public_key}</code>, group hash <code>{info.group_hash}</code>"
        )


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
    round: Round | None = None
    skipped_by: str = ""  # who said to go on without the beacon

    def __post_init__(self) -> None:
        if self.position < 1 or not 1 <= self.face <= self.sides or len(self.options) not in (0, self.sides):
            raise ValueError(f"{self} is not a possible roll.")

    def face_under(self, key: bytes) -> int:
        return face(key, self.ref, self.position, self.sides, self.round.randomness if self.round else "")

    @property
    def line(self) -> str:
        line = f"* {self.day} {_escape(self.ref)} roll {self.position}: DICE{self.sides} = '''{self.face}'''"
        if self.options:
            options = [_escape(option) for option in self.options]
            line += f", '''{options[self.face - 1]}''' from: {', '.join(options)}."
        if self.who:
            line += f" (by {_escape(self.who)})"
        if self.posted:
            line += f" (posted {_stamp(self.posted)})"
        if self.round:
            signature = f"<code>{self.round.signature}</code>"
            line += f" (round {self.round.number} for {_stamp(self.round.time)}, signature {signature})"
        elif self.skipped_by:
            line += f" (without the beacon, by order of {_escape(self.skipped_by)})"
        return line


LogLine = Commitment | Beacon | RevealedKey | LoggedRoll


def log_title(bot: str, tracker: str) -> str:
    return f"User:{bot}/Dice/{tracker}"


def page_title(first: str, number: int) -> str:
    """The title of a log's page, counting from 1."""
    return first if number == 1 else f"{first}/Page {number}"


def is_log(text: str) -> bool:
    return _COMMITMENT.search(text) is not None


def extends(text: str, earlier: str) -> bool:
    """Whether `text` is `earlier`, with perhaps more lines at the end."""
    return not earlier or f"{text.rstrip()}\n".startswith(f"{earlier.rstrip()}\n")


def read_entry(line: str) -> LogLine | None:
    """The entry that is written exactly so, if there is one."""
    entry: LogLine | None = None
    with suppress(ValueError, OverflowError):  # an impossible date, face or character
        if found := _ROLL.fullmatch(line):
            entry = _read_roll(found)
        elif found := _KEY.fullmatch(line):
            entry = RevealedKey(date.fromisoformat(found[1]), bytes.fromhex(found[2]), int(found[3]))
        elif found := _COMMITMENT.fullmatch(line):
            terms = Terms(found[3], int(found[4])) if found[3] else None
            entry = Commitment(date.fromisoformat(found[1]), bytes.fromhex(found[2]), terms)
        elif found := _BEACON.fullmatch(line):
            entry = Beacon(ChainInfo(_unescape(found[1]), int(found[2]), int(found[3]), found[4], found[5]))
    return entry if entry and entry.line == line else None


def _read_roll(found: re.Match[str]) -> LoggedRoll:
    day, ref, position, sides, result, options, who, posted, number, time, signature, skipped_by = found.groups()
    return LoggedRoll(
        date.fromisoformat(day),
        _unescape(ref),
        int(position),
        int(sides),
        int(result),
        () if options is None else tuple(map(_unescape, options.split(", "))),
        _unescape(who or ""),
        datetime.fromisoformat(f"{posted}Z") if posted else None,
        Round(datetime.fromisoformat(f"{time}Z"), int(number), signature) if number else None,
        _unescape(skipped_by or ""),
    )


def lines_of(text: str, chain: KeyChain) -> Iterator[str]:
    """A page's lines that belong to this chain of keys, with its commitments."""
    is_ours, digest = False, chain.commitment
    for line in text.split("\n"):
        if found := _COMMITMENT.match(line):
            is_ours = (found[1], found[2]) == (str(chain.first_day), digest)
        if is_ours:
            yield line.rstrip()


def extend_log(
    text: str | None,
    chain: KeyChain,
    entries: Sequence[Beacon | LoggedRoll],
    reveal_through: date | None,
    terms: Terms | None = None,
) -> str:
    """The page with whatever it lacks appended: this chain's commitment on these `terms`, then entries, then keys.

    Pass as `reveal_through` only a day that is over and whose rolls are all in the log or in `entries`.
    """
    if not text or not text.strip():
        text = BEACON_INTRODUCTION if terms else INTRODUCTION

    # Lines are compared as text, which is several times cheaper than reading each entry.
    present = set(map(identity, lines_of(text, chain)))
    added = []
    for line in (entry.line for entry in entries):
        if identity(line) not in present:
            present.add(identity(line))
            added.append(line)

    if reveal_through and reveal_through >= chain.first_day:
        rolls_on = Counter(line[2:12] for line in present if ": DICE" in line)
        for ordinal in range(chain.first_day.toordinal(), reveal_through.toordinal() + 1):
            day = date.fromordinal(ordinal)
            if rolls_on[str(day)] or day == reveal_through:
                line = RevealedKey(day, chain.key(day), rolls_on[str(day)]).line
                if identity(line) not in present:
                    added.append(line)

    heading = Commitment(chain.first_day, bytes.fromhex(chain.commitment), terms).line
    headings = [found[0] for found in _COMMITMENT.finditer(text)]
    if headings[-1:] != [heading]:
        added = ["", heading, *added]
    if not added:
        return text
    return text + ("" if text.endswith("\n") else "\n") + "\n".join(added)


def identity(line: str) -> str:
    """A line without its remarks in brackets."""
    return line.partition(" (")[0].rstrip()


def _stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def _escape(text: str) -> str:
    """Plain ASCII that no wiki reads as markup, or alters when it saves."""
    return re.sub(r"[^A-Za-z0-9 .-]", lambda found: f"&#{ord(found[0])};", text)


def _unescape(text: str) -> str:
    """Raises ValueError for a number that is no character."""
    plain = re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), text)
    return plain.encode().decode()  # half of a surrogate pair passes chr, but can be neither hashed nor printed
