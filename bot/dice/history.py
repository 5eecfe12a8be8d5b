"""Checking that a page of the log has only ever grown, or has been put back as it was."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from bot.dice.log import extends, is_log
from bot.dice.report import DiceReport


@dataclass(frozen=True)
class LogEdit:
    """One revision of the log's page."""

    name: str  # as a report should cite it
    user: str
    time: datetime
    text: str | None  # None if it is hidden


def check_history(history: Iterable[LogEdit], report: DiceReport) -> list[datetime]:
    """Report each edit but the keeper's additions. The result is when each of the keeper's lines first appeared."""
    published: list[datetime] = []
    kept, keeper = "", None
    strays: list[LogEdit] = []  # since the page last had all that its keeper wrote
    for edit in history:
        if edit.text is None:
            may_be_keepers = keeper is None or edit.user in ("", keeper)
            findings = report.problems if may_be_keepers else report.warnings
            findings.append(f"{edit.name} is hidden, so what it changed cannot be checked.")
            continue
        if not (extends(edit.text, kept) and is_log(edit.text)):
            strays.append(edit)
            continue
        report.warnings += [f"{stray.name} changed the log, which has since been restored." for stray in strays]
        strays, keeper, text = [], keeper or edit.user, edit.text.rstrip()
        if edit.user == keeper:
            kept = text
            published += [edit.time] * (text.count("\n") + 1 - len(published))
        elif text != kept:
            report.warnings.append(f"{edit.name} added to a log that {keeper} keeps.")
    if kept:
        report.problems += [f"{stray.name} changed or removed what was already in the log." for stray in strays]
    return published
