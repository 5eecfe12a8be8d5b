"""Checking a dice log, from nothing but what is public."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from bot.dice.chain import CHAIN_DAYS, face, previous_key
from bot.dice.log import INTRODUCTION, Commitment, LoggedRoll, RevealedKey, read_entry

_Entries = list[tuple[int, LoggedRoll | RevealedKey]]  # each with its line number


@dataclass
class Report:
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checked: int = 0  # rolls worked out again from a genuine key
    waiting: int = 0  # rolls whose key is not yet out

    def summary(self) -> str:
        """Every problem and warning, one a line, and then the verdict."""
        verdict = "The dice log FAILS the check." if self.problems else "The dice log passes the check."
        return "\n".join(
            [
                *(f"Problem: {problem}" for problem in self.problems),
                *(f"Warning: {warning}" for warning in self.warnings),
                f"{verdict} Rolls checked: {self.checked}. Waiting for their day's key: {self.waiting}.",
            ]
        )


def verify_text(text: str) -> Report:
    """Check that a log agrees with itself. Only its history can show that it was never rewritten."""
    report = Report()
    _check_log(text, {}, report)
    return report


@dataclass(frozen=True)
class LogEdit:
    """One revision of the log's page."""

    name: str  # as a report should cite it
    user: str
    time: datetime
    text: str | None  # None if it is hidden


def verify_history(current: str, history: Iterable[LogEdit]) -> Report:
    """Check a log, and that every edit of its page only added lines at the end."""
    report = Report()
    published: dict[str, datetime] = {}  # when each line first appeared
    before, keeper = "", None
    for revision in history:
        if revision.text is None:
            report.problems.append(f"{revision.name} is hidden, so what it changed cannot be checked.")
            continue
        text = revision.text.rstrip() + "\n"
        keeper = keeper or revision.user
        if not text.startswith(before):
            report.problems.append(f"{revision.name} changed or removed what was already in the log.")
        elif revision.user != keeper and text != before:
            report.warnings.append(f"{revision.name} added to a log that {keeper} keeps.")
        for line in text.removeprefix(before).split("\n"):
            published.setdefault(line, revision.time)
        before = text
    _check_log(current, published, report)
    return report


def _check_log(text: str, published: Mapping[str, datetime], report: Report) -> None:
    chains: dict[Commitment, _Entries] = {}
    entries: _Entries | None = None
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if line in ("", INTRODUCTION):
            continue
        entry = read_entry(line)
        if entry is None:
            report.problems.append(f"Line {number} is not a valid entry of a version 1 log: {line[:200]!r}")
        elif isinstance(entry, Commitment):
            if chains and entry not in chains:
                report.warnings.append(
                    f"Line {number} starts a new chain. Rolls above it that still wait for a key may never be checked."
                )
            # A chain that comes back (a restored ledger) carries on, with its revealed keys still spent.
            entries = chains.setdefault(entry, [])
        elif entries is None:
            report.problems.append(f"Line {number} has no commitment above it.")
        else:
            entries.append((number, entry))
    if not chains:
        report.problems.append("There is no commitment: this is not a dice log.")
    for commitment, entries in chains.items():
        _check_order(entries, report)
        _check_faces(commitment, entries, report)
        if commitment.line in published:
            _check_times(published[commitment.line], entries, published, report)


def _check_order(entries: _Entries, report: Report) -> None:
    """Lines are only appended, so their order is the order in which they were published."""
    rolls_on = Counter[date]()
    revealed_through = date.min
    for number, entry in entries:
        if isinstance(entry, RevealedKey):
            revealed_through = max(revealed_through, entry.day)
            if entry.rolls != rolls_on[entry.day]:
                report.problems.append(
                    f"Line {number} counts {entry.rolls} rolls on {entry.day}, but {rolls_on[entry.day]} are above it."
                )
        else:
            rolls_on[entry.day] += 1
            if entry.day <= revealed_through:
                report.problems.append(f"Line {number} adds a roll for {entry.day} after that day's key was public.")


def _check_faces(commitment: Commitment, entries: _Entries, report: Report) -> None:
    keys = [commitment.digest]  # then each day's key, as far as they are proven
    for number, entry in sorted(entries, key=lambda numbered: numbered[1].day):
        index = (entry.day - commitment.first_day).days + 1
        if not 1 <= index <= CHAIN_DAYS:
            report.problems.append(f"Line {number} is dated {entry.day}, outside its chain of keys.")
        elif isinstance(entry, RevealedKey):
            # Hash back to the newest proven key, which yields the keys of the days between.
            newer = [entry.key]
            for _ in range(index - len(keys) + 1):
                newer.append(previous_key(newer[-1]))
            if newer.pop() == keys[-1]:
                keys += reversed(newer)
            else:
                report.problems.append(f"Line {number}: the key for {entry.day} does not lead to the commitment.")

    for number, entry in entries:
        index = (entry.day - commitment.first_day).days + 1
        if isinstance(entry, RevealedKey) or index < 1:
            continue
        if index >= len(keys):
            report.waiting += 1
            continue
        report.checked += 1
        if (true_face := face(keys[index], entry.ref, entry.position, entry.sides)) != entry.face:
            report.problems.append(
                f"Line {number}: roll {entry.position} of {entry.ref} shows {entry.face}, "
                f"but the key for {entry.day} gives {true_face}."
            )


def _check_times(committed: datetime, entries: _Entries, published: Mapping[str, datetime], report: Report) -> None:
    early_moves: dict[str, None] = {}
    for number, entry in entries:
        if isinstance(entry, LoggedRoll):
            if entry.posted and entry.posted < committed:
                early_moves[entry.ref] = None
        elif entry.line in published and published[entry.line].date() <= entry.day:
            report.warnings.append(f"Line {number} revealed the key for {entry.day} before that day was over.")
    report.warnings += [
        f"Move {ref} was posted before the commitment was published, so its keys could have been chosen to suit."
        for ref in early_moves
    ]
