"""The words of notices. A phrase is always in quotation marks, so that repeating a notice makes no move."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.engine.ruling import Change, cell_name
from bot.game.cells import has_result, has_value, value_in
from bot.reports.ruling_view import RulingView
from parsers.tracker import Tracker

_MAX_QUOTED = 200
# Why an accepted ruling is not written.
CLASH = "the same cells were edited by hand"
ANSWERED_BEFORE = "the bot has answered this before without writing it, and its ledger has lost the reason"


def how_to_start_again(bot: str) -> str:
    return (
        f'To start the next dynasty, the Emperor or an admin comments "{bot}: emperor NAME", '
        f'and then that player comments "{bot}: tracker TITLE".'
    )


def no_standing_post(bot: str) -> str:
    return (
        "There is no standing post, so what rules do by themselves, and edits that break a rule, are not announced "
        f'on the blog. To have one, the Emperor comments "{bot}: standing" on a post.'
    )


def quoted(words: str) -> str:
    words = " ".join(words.replace('"', "'").split())
    return f'"{words[: _MAX_QUOTED - 3]}..."' if len(words) > _MAX_QUOTED else f'"{words}"'


def _shown(value: str | None) -> str:
    return " ".join(value.replace("\n", ", ").split()) if value else "-"


def describe_changes(changes: Sequence[Change], table_titles: Mapping[str, str] | None = None) -> str:
    """Such as "Alder: Time 50 → 5, Location Cabin → Forest."."""
    order = {row: index for index, row in enumerate(dict.fromkeys(change.address[:2] for change in changes))}
    ordered = sorted(changes, key=lambda change: order[change.address[:2]])
    sentences = []
    for (table, row), group in groupby(ordered, key=lambda change: change.address[:2]):
        cells, title = list(group), (table_titles or {}).get(table, table)
        whole_row = next((change for change in cells if not change.address.column), None)
        if whole_row and whole_row.after is None:
            sentences.append(f"{row}: taken out of the {title} table.")
            continue
        if whole_row:
            parts = [f"{each.address.column} {_shown(each.after)}" for each in cells if each is not whole_row]
        else:
            parts = [f"{each.address.column} {_shown(each.before)} → {_shown(each.after)}" for each in cells]
        text = ("; " if any("," in part for part in parts) else ", ").join(parts)
        added = f"added to the {title} table{' with ' if parts else ''}" if whole_row else ""
        sentences.append(f"{row}: {added}{text}." if row else f"{text}.")
    return " ".join(sentences)


def describe_differences(changes: Sequence[Change], tracker: Tracker, holder: str = "the tracker has") -> str:
    """Both sets of values."""
    parts = []
    for change in changes:
        found = value_in(tracker, change.address)
        if change.address.column:
            has = "no such cell" if found is None else _shown(found)
            should = "gone" if change.after is None else _shown(change.after)
        else:
            has, should = ("none" if found is None else "one"), ("gone" if change.after is None else "there")
        parts.append(f"{cell_name(change.address)} should be {should}, and {holder} {has}")
    return "; ".join(parts) + "."


def written_over(changes: Sequence[Change], tracker: Tracker) -> str:
    """The values that are lost if a ruling is written whatever the cells hold."""
    lost = [
        f"{cell_name(change.address)}, {_shown(value_in(tracker, change.address))}, with {_shown(change.after)}"
        for change in changes
        if change.address.column
        and not (has_value(tracker, change.address, change.before) or has_result(tracker, change))
    ]
    return f"It writes over {'; '.join(lost)}." if lost else ""


def describe_rolls(ruling: RulingView) -> str:
    if ruling.hand_rolled:
        return "Dice: the result is the one that was typed into the tracker, not the bot's roll."
    public = [str(roll) for roll in ruling.rolls if not roll.die.secret or ruling.is_private]
    return f"Dice{', as reported' if ruling.reported else ''}: {'; '.join(public)}." if public else ""


def _heading(ruling: RulingView, verdict: str) -> str:
    return f"{verdict}: {ruling.label}."


def _followers(ruling: RulingView, fate: str) -> str:
    if not ruling.followers:
        return ""
    return (
        f"The next move in the message is {fate}."
        if ruling.followers == 1
        else f"The {ruling.followers} later moves in the message are {fate}."
    )


def _lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)


def _working(ruling: RulingView) -> list[str]:
    return [describe_rolls(ruling), " ".join(ruling.lines)]


def accepted(ruling: RulingView) -> str:
    changes = describe_changes(ruling.changes, ruling.table_titles)
    if changes and ruling.by_hand:
        changes = f"Already done by hand: {changes}"
    elif changes and ruling.stage == "advised":
        changes = f"Please change the tracker. {changes}"
    heading = _heading(ruling, "Accepted") if ruling.kind == "move" else ""
    return _lines(heading, *_working(ruling), changes)


def advised(ruling: RulingView, beside: Tracker | None) -> str:
    """`beside` is a tracker that has only some of the ruling's values."""
    return _lines(accepted(ruling), f"So far, {describe_differences(ruling.changes, beside)}" if beside else "")


def lapsed(ruling: RulingView, editor: str, edited: Tracker | None) -> str:
    """`edited` is the tracker after the edit, unless that carried out another move on the same cells."""
    if edited:
        cause = f"{editor} has changed its cells to something else: "
        cause += describe_differences(ruling.changes, edited, "the edit gave")
    else:
        cause = f"{editor}'s edit of its cells carried out another move, so its values are out of date."
    return f"The advice for {ruling.ref} ({ruling.label}) has lapsed. {cause}"


def rejected(ruling: RulingView) -> str:
    instead = f"This would work: {quoted(ruling.suggestions[0])}" if ruling.suggestions else ""
    reasons = " ".join(ruling.lines)
    effect = "It was made by hand, and that edit is left as it is." if ruling.by_hand else "Nothing has changed."
    return _lines(_heading(ruling, "Rejected"), f"{reasons} {effect}", _followers(ruling, "rejected with it"), instead)


def release(ruling: RulingView, bot: str) -> str:
    """What would end a hold."""
    approve, dismiss = (f'"{bot}: {verb} {ruling.ref}"' for verb in ("approve", "dismiss"))
    if ruling.stage == "disputed":
        return (
            "Moves that need these cells wait until they show the move's values, "
            f"or the Emperor comments {approve} to write them over the tracker's or {dismiss} to keep the tracker's."
        )
    if not ruling.retry:
        return f"The Emperor can comment {approve} to have the bot carry it out, or {dismiss} to drop it."
    if ruling.changed_rules:
        accept = " and ".join(f'"{bot}: accept {title}"' for title in ruling.changed_rules)
        return (
            f"It will be judged when the Emperor comments {accept}, which releases every move that waits for that, "
            f"or {approve} for this one alone. {dismiss} drops it."
        )
    return f"It will be judged when that is put right, or the Emperor comments {approve}. {dismiss} drops it."


def held(ruling: RulingView, bot: str) -> str:
    reasons = " ".join(ruling.lines)
    return _lines(_heading(ruling, "Held"), reasons, _followers(ruling, "held with it"), release(ruling, bot))


def disputed(ruling: RulingView, tracker: Tracker, bot: str, why: str) -> str:
    clash = f"The ruling stands, but it is not written, because {why}: "
    differences = clash + describe_differences(ruling.changes, tracker)
    return _lines(
        _heading(ruling, "Held"),
        *([] if ruling.kind == "undo" else _working(ruling)),  # which would say that it is undone
        differences,
        _followers(ruling, "held with it"),
        release(ruling, bot),
    )


def settled(ruling: RulingView, replaced: Tracker | None = None) -> str:
    """`replaced` is the tracker that it was written onto."""
    how = (
        "The tracker now shows its values." if ruling.by_hand else describe_changes(ruling.changes, ruling.table_titles)
    )
    return _lines(_heading(ruling, "No longer held"), how, written_over(ruling.changes, replaced) if replaced else "")
