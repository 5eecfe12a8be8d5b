"""Checking a dice log, from nothing but what is public."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from bot.dice.beacon import QUICKNET, ChainInfo, Terms
from bot.dice.chain import CHAIN_DAYS, previous_key
from bot.dice.history import LogEdit, check_history
from bot.dice.log import BEACON_INTRODUCTION, INTRODUCTION, Beacon, Commitment, LoggedRoll, RevealedKey, read_entry
from bot.dice.report import DiceReport


@dataclass(frozen=True)
class _Place:
    page: int
    line: int
    published: datetime | None  # known only from the history

    def __str__(self) -> str:
        return f"Line {self.line}" if self.page == 1 else f"Line {self.line} of page {self.page}"


@dataclass
class _Chain:
    """One chain of keys, and all that the log has under it."""

    commitment: Commitment  # the one in force
    since: datetime | None  # when that was published
    entries: list[tuple[_Place, LoggedRoll | RevealedKey]] = field(default_factory=list)

    def index_of(self, day: date) -> int:
        """How many times a day's key is hashed to give the commitment."""
        return (day - self.commitment.first_day).days + 1


def verify_text(text: str) -> DiceReport:
    """Check that one page agrees with itself. Only its history can show that it was never rewritten."""
    return verify_pages([(text, ())])


def verify_pages(pages: Iterable[tuple[str, Iterable[LogEdit]]]) -> DiceReport:
    """Check a log from the text and the history of each of its pages."""
    reader = _Reader()
    report = reader.report
    for number, (text, history) in enumerate(pages, 1):
        reader.read_page(number, text, check_history(history, report))
    for chain in reader.chains.values():
        _check_order(chain, report)
        _check_faces(chain, report)
    report.warnings = list(dict.fromkeys(report.warnings))  # each roll of a move gives the same ones
    return report


class _Reader:
    """Sorts the lines by chain, and checks whatever needs only the lines above."""

    def __init__(self) -> None:
        self.report = DiceReport()
        self.chains: dict[tuple[date, bytes], _Chain] = {}
        self._beacons: dict[str, ChainInfo] = {}  # by hash

    def read_page(self, page: int, text: str, published: Sequence[datetime]) -> None:
        problems, chain = self.report.problems, None
        for index, line in enumerate(map(str.rstrip, text.split("\n"))):
            if line in ("", INTRODUCTION, BEACON_INTRODUCTION):
                continue
            place = _Place(page, index + 1, published[index] if index < len(published) else None)
            entry = read_entry(line)
            if entry is None:
                problems.append(f"{place} is not a valid entry of a dice log: {line[:200]!r}")
            elif isinstance(entry, Commitment):
                chain = self._chain_under(place, entry)
            elif chain is None:
                problems.append(f"{place} has no commitment above it.")
            elif isinstance(entry, Beacon):
                self._beacons[entry.info.hash] = entry.info
            else:
                chain.entries.append((place, entry))
                if isinstance(entry, LoggedRoll):
                    self._check_roll(place, entry, chain)
        if chain is None:
            problems.append(f"There is no commitment{f' on page {page}' if page > 1 else ''}: this is not a dice log.")

    def _chain_under(self, place: _Place, commitment: Commitment) -> _Chain:
        """A chain that comes back, as on a further page, carries on with its revealed keys still spent."""
        report, keys, terms = self.report, (commitment.first_day, commitment.digest), commitment.terms
        if self.chains and keys not in self.chains:
            report.warnings.append(
                f"{place} starts a new chain. Rolls above it that still wait for a key may never be checked."
            )
        chain = self.chains.setdefault(keys, _Chain(commitment, place.published))
        if chain.commitment != commitment:
            chain.commitment, chain.since = commitment, place.published
            how = f"they take a beacon's round, with a margin of {terms.margin} s" if terms else "they take no beacon"
            report.warnings.append(f"{place} changes how rolls are made: from there on {how}.")
        if terms and terms.chain != QUICKNET:
            report.warnings.append(f"The beacon {terms.chain} is not drand's quicknet. Find out who runs it.")
        return chain

    def _check_roll(self, place: _Place, roll: LoggedRoll, chain: _Chain) -> None:
        report, terms = self.report, chain.commitment.terms
        if roll.posted and chain.since and roll.posted < chain.since:
            report.warnings.append(
                f"Move {roll.ref} was posted before the commitment was published, "
                f"so its {'keys and margin' if terms else 'keys'} could have been chosen to suit."
            )
        if terms is None:
            if roll.round or roll.skipped_by:
                report.problems.append(f"{place} speaks of a beacon, and its commitment names none.")
        elif roll.skipped_by:
            report.warnings.append(f"Move {roll.ref} was rolled without the beacon, by order of {roll.skipped_by}.")
        else:
            report.problems += [f"{place} {fault}." for fault in self._faults_of_round(roll, terms)]
            if roll.round and roll.posted and roll.round.time > roll.posted:
                report.warnings.append(
                    f"Move {roll.ref} takes its round from {roll.round.time:%Y-%m-%d %H:%M:%S}, after it was posted. "
                    "That is right only if it was held, edited or backdated."
                )

    def _faults_of_round(self, roll: LoggedRoll, terms: Terms) -> Iterator[str]:
        info, taken = self._beacons.get(terms.chain), roll.round
        if taken is None or roll.posted is None:
            yield "lacks the time and the round that its commitment calls for"
        elif info is None:
            yield "has no description above it of the beacon that its commitment names"
        else:
            if taken.time < roll.posted:
                yield "takes its round from a time before the move was posted"
            if not roll.posted.date() <= roll.day <= taken.time.date():
                yield f"takes the key for {roll.day}, which is not the day of its move"
            if taken.number != (due := info.round_for(taken.time, terms.margin)):
                yield f"takes round {taken.number}, but the move's time calls for round {due}"
            if not info.has_signed(taken.number, taken.signature):
                yield f"has a signature that is not the beacon's for round {taken.number}"


def _check_order(chain: _Chain, report: DiceReport) -> None:
    """Lines are only appended, so their order is the order in which they were published."""
    rolls_on = Counter[tuple[int, date]]()  # by page and day
    revealed_through = date.min
    for place, entry in chain.entries:
        if isinstance(entry, RevealedKey):
            revealed_through = max(revealed_through, entry.day)
            if entry.rolls != (above := rolls_on[place.page, entry.day]):
                report.problems.append(f"{place} counts {entry.rolls} rolls on {entry.day}, but {above} are above it.")
            if place.published and place.published.date() <= entry.day:
                report.warnings.append(f"{place} revealed the key for {entry.day} before that day was over.")
        else:
            rolls_on[place.page, entry.day] += 1
            if entry.day <= revealed_through:
                report.problems.append(f"{place} adds a roll for {entry.day} after that day's key was public.")


def _check_faces(chain: _Chain, report: DiceReport) -> None:
    keys = _proven_keys(chain, report)
    for place, entry in chain.entries:
        index = chain.index_of(entry.day)
        if isinstance(entry, RevealedKey) or index < 1:
            continue
        if index >= len(keys):
            report.waiting += 1
            continue
        report.checked += 1
        if (true_face := entry.face_under(keys[index])) != entry.face:
            report.problems.append(
                f"{place}: roll {entry.position} of {entry.ref} shows {entry.face}, "
                f"but the key for {entry.day} gives {true_face}."
            )


def _proven_keys(chain: _Chain, report: DiceReport) -> list[bytes]:
    """The commitment, and then each day's key as far as they are proven."""
    keys = [chain.commitment.digest]
    for place, entry in sorted(chain.entries, key=lambda placed: placed[1].day):
        index = chain.index_of(entry.day)
        if not 1 <= index <= CHAIN_DAYS:
            report.problems.append(f"{place} is dated {entry.day}, outside its chain of keys.")
        elif isinstance(entry, RevealedKey):
            # Hash back to the newest proven key, which yields the keys of the days between.
            newer = [entry.key]
            for _ in range(index - len(keys) + 1):
                newer.append(previous_key(newer[-1]))
            if newer.pop() == keys[-1]:
                keys += reversed(newer)
            else:
                report.problems.append(f"{place}: the key for {entry.day} does not lead to the commitment.")
    return keys
