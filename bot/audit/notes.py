"""Saying what got in an audit's way, once for each thing."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from bot.audit.report import counted
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Tracker, Unreadable

_MAX_LISTED = 8


class Notes:
    def __init__(self) -> None:
        self._hidden: list[int] = []  # revisions
        self.strangers: dict[str, None] = {}  # editors with no row
        self._mistakes: dict[str, None] = {}
        self.in_doubt: list[int] = []  # revisions that would be flagged, but for what an audit cannot know
        self._problems: dict[str, list[int]] = defaultdict(list)  # the revisions that have each
        self._reshapings: list[str] = []
        self._outline: dict[str, str] | None = None

    def look_at(self, revision: Revision, tracker: Tracker, mistakes: list[str]) -> None:
        """`mistakes` are those of the House Rules."""
        if revision.text is None or not revision.user:
            self._hidden.append(revision.id)
        if revision.text is None:
            return
        problems = tracker.problems or ([] if tracker.tables else ["The page has no table."])
        for problem in problems:
            self._problems[problem].append(revision.id)
        if not problems or not self._outline:  # it is no fault of the rules that what they name has been broken
            self._mistakes |= dict.fromkeys(mistakes)
        self._look_at_shape(revision.id, _outline_of(tracker), is_broken=bool(problems))

    def _look_at_shape(self, revision: int, outline: dict[str, str], *, is_broken: bool) -> None:
        if is_broken and self._outline is not None and outline.keys() < self._outline.keys():
            return  # a broken table has not lost its columns
        if self._outline is not None and outline.keys() != self._outline.keys():
            added = [name for key, name in outline.items() if key not in self._outline]
            removed = [name for key, name in self._outline.items() if key not in outline]
            changes = [f"{verb} {_listed(names)}" for verb, names in (("adds", added), ("removes", removed)) if names]
            self._reshapings.append(f"The tracker changes shape at revision {revision}, which {' and '.join(changes)}.")
        self._outline = outline

    def __iter__(self) -> Iterator[str]:
        yield from self._mistakes
        if self._mistakes:
            yield "Edits that were made by a rule with a mistake may be flagged, until the mistake is mended."
        if self.in_doubt:
            yield (
                f"No legal moves give {_revisions(self.in_doubt)}, but rules that run by themselves or hidden values "
                "may account for that, so nothing there is flagged."
            )
        if self._hidden:
            yield f"The wiki hides {_revisions(self._hidden)}. No edit is checked to or from a hidden text."
        for problem, revisions in self._problems.items():
            yield f"The tracker is broken in {_revisions(revisions)}. {problem}"
        yield from self._reshapings
        if self.strangers:
            yield (
                f"These editors had no row, so their edits are not checked: {_listed(list(self.strangers))}. "
                'Say who each is with --emperor, --admin or, for a player under another name, --name "WIKI USER=ROW".'
            )


def _outline_of(tracker: Tracker) -> dict[str, str]:
    names = [f"the value {label}" for label in tracker.labels]
    for table in tracker.tables:
        with suppress(Unreadable):
            names += [f"the {table} table's {column}" for column in tracker.columns(table)]
    return {fold(name): name for name in names}


def _listed(names: list[str]) -> str:
    more = len(names) - _MAX_LISTED
    return ", ".join(names[:_MAX_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _revisions(ids: list[int]) -> str:
    if len(ids) > _MAX_LISTED:
        return f"{counted(len(ids), 'revision')} between {ids[0]} and {ids[-1]}"
    return f"revision{'s' * (len(ids) > 1)} {', '.join(map(str, ids))}"
