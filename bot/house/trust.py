"""Which text of each row counts, given who has edited the page."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from parsers.house.page import FLAW, HouseRow
from parsers.names import fold


@dataclass
class Tracked:
    """One row through all its edits."""

    key: str  # what its limits are counted under; it never changes
    latest: HouseRow  # as the page has it, or last had it
    on_page: bool = True
    trusted: HouseRow | None = None
    good: HouseRow | None = None  # the last trusted text that had no mistake
    editor: str = ""  # who made the change that awaits acceptance
    mistake: str = ""  # in the trusted text
    stands: bool = False  # whether `good` still works
    warnings: tuple[str, ...] = ()  # of readings in `good` that may surprise

    @property
    def in_force(self) -> HouseRow | None:
        return self.good if self.stands else None

    @property
    def current(self) -> HouseRow | None:
        return self.latest if self.on_page else None

    @property
    def awaiting(self) -> bool:
        return (self.current and self.current.cells) != (self.trusted and self.trusted.cells)

    @property
    def title(self) -> str:
        return (self.trusted or self.latest).title

    def trust(self) -> None:
        self.trusted, self.editor = self.current, ""


def skeleton(row: HouseRow) -> str:
    """What two rows share if they are for the same words, or the same column."""
    return fold(re.sub(r"\{[^{}]*\}", "{}", row.title)).rstrip(".!")


def _likeness(one: HouseRow, other: HouseRow) -> float:
    titles = SequenceMatcher(None, skeleton(one)[:200], skeleton(other)[:200]).ratio()
    same_work = bool(one["Effects"]) and one["Effects"] == other["Effects"]
    return titles + same_work / 2


def _pair(tracked: Sequence[Tracked], rows: Sequence[HouseRow]) -> dict[int, Tracked]:
    """By place in `rows`, the tracked row of which each is a new text."""
    tests: list[Callable[[HouseRow], object]] = [
        lambda row: sorted(row.cells.items()),
        lambda row: [skeleton(row), row["Effects"]],  # rows that run by themselves may share their When
        lambda row: [skeleton(row), row["Requires"]] if row.kind == "when" else "",
        skeleton,
        lambda row: fold(row["Name"]),
    ]
    pairs: dict[int, Tracked] = {}
    left = sorted(tracked, key=lambda each: (each.trusted is None, not each.on_page))
    for test in tests:
        having: dict[str, list[Tracked]] = {}
        for each in left:
            for key in {f"{text.kind}{test(text)}" for text in (each.latest, each.trusted) if text and test(text)}:
                having.setdefault(key, []).append(each)
        for place, row in enumerate(rows):
            taken = set(map(id, pairs.values()))
            found = [each for each in having.get(f"{row.kind}{test(row)}", ()) if id(each) not in taken]
            if found and place not in pairs:
                pairs[place] = found[0]
        left = [each for each in left if all(each is not other for other in pairs.values())]
    # What is left was reworded, or else one row went and another came.
    likenesses = [
        (_likeness(each.latest, row), place, index)
        for place, row in [(place, row) for place, row in enumerate(rows) if place not in pairs][:20]
        for index, each in enumerate(left[:20])
        if each.on_page and each.latest.kind == row.kind
    ]
    used = set()
    for likeness, place, index in sorted(likenesses, reverse=True):
        if likeness >= 0.65 and place not in pairs and index not in used:
            pairs[place] = left[index]
            used.add(index)
    return pairs


def revise(tracked: Sequence[Tracked], rows: Sequence[HouseRow], editor: str, *, by_admin: bool) -> list[Tracked]:
    """The rows after an edit of the page, in its order."""
    pairs, keys = _pair(tracked, rows), {each.key for each in tracked}
    revised = []
    for place, row in enumerate(rows):
        each = pairs.get(place)
        if each is None:
            each = Tracked(_new_key(row, keys), row, trusted=row if by_admin else None, editor=editor)
        elif by_admin:
            each.trusted = _after_admin(each, row)
        elif each.current is None or each.latest.cells != row.cells:
            each.editor = editor
        each.latest, each.on_page = row, True
        revised.append(each)
    for each in tracked:
        if all(each is not other for other in revised):
            if each.on_page:
                each.on_page, each.editor, each.trusted = False, editor, None if by_admin else each.trusted
            revised.append(each)
    # A row that only ever came from someone else is remembered a while, in case a revert brings it back.
    forgotten = [each for each in revised if not each.on_page and not each.trusted][50:]
    return [each for each in revised if all(each is not other for other in forgotten)]


def _new_key(row: HouseRow, keys: set[str]) -> str:
    key = skeleton(row)[:200]
    while key in keys:
        key += "+"
    keys.add(key)
    return key


def _after_admin(each: Tracked, new: HouseRow) -> HouseRow | None:
    """An admin's edit counts cell by cell, but not in a cell that still has someone else's change in it."""
    old, trusted = each.latest, each.trusted
    if trusted is None:
        was_repealed = not each.on_page and each.good is not None and each.good.cells == new.cells
        is_rewritten = not any(
            _keeps_tampering("", old[header], new[header]) for header in ("Effects", "Type", "Means")
        )
        is_their_own = old.cells != new.cells and (is_rewritten or not each.on_page)
        return new if was_repealed or is_their_own else None
    headers = {*trusted.cells, *old.cells, *new.cells} - {FLAW}
    kept = {header for header in headers if _keeps_tampering(trusted[header], old[header], new[header])}
    if not kept:
        return new
    if new[FLAW]:
        return trusted
    sources = [cell for cell in new.sources if cell[0] not in kept]
    sources += [cell for cell in trusted.sources if cell[0] in kept]
    return replace(new, sources=tuple(sources))


def _keeps_tampering(trusted: str, old: str, new: str) -> bool:
    """Whether anything of the change from `trusted` to `old` is left in `new`."""
    if trusted in (old, new):
        return False
    before, tampered, after = (re.findall(r"\w+|\S", text)[:2000] for text in (trusted, old, new))
    untouched = [
        range(start, start + size) for start, _, size in _matcher(tampered, after).get_matching_blocks() if size
    ]
    for tag, _, _, start, end in _matcher(before, tampered).get_opcodes():
        if tag in ("replace", "insert") and any(place in span for span in untouched for place in range(start, end)):
            return True
        if tag == "delete" and not _is_rewritten_at(start, tampered, after):
            return True
    return old == new


def _is_rewritten_at(place: int, old: list[str], new: list[str]) -> bool:
    changes: Iterable[tuple[str, int, int, int, int]] = _matcher(old, new).get_opcodes()
    return any(tag == "insert" and start == place for tag, start, *_ in changes)


def _matcher(one: list[str], other: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, one, other)
