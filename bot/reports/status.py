"""The state of play, worked out from the ledger alone. It holds no secret, and its size is bounded."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from bot.engine.audience import PUBLIC
from bot.engine.hidden import RETIRED
from bot.engine.hooks import ask_packs, describe_event
from bot.engine.state import when
from bot.game.coverage import uncovered_sections
from bot.game.handover import handover_of
from bot.game.hiatus import FOREVER
from bot.game.history import FAILURE, STOP_PAGE
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.reports import wording
from bot.reports.automatic import automatic_reports
from bot.reports.changed_rules import before_accepting, holding_sections
from bot.reports.explain import standing_of
from bot.reports.flagged_edits import flagged_edits
from bot.reports.problems import tracker_problems
from bot.reports.ruling_view import RulingView, shown_to
from bot.reports.tallies import open_tallies
from bot.reports.warnings import warnings_of
from bot.votes import Tally

MAX_LISTED = 50  # in one section
MAX_RULINGS = 20
_MAX_TEXT = 1000


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    url: str = ""


@dataclass(frozen=True, slots=True)
class ListedRuling:
    ref: str
    time: datetime
    move: str
    verdict: str
    standing: str  # the verdict in words, with what has become of it
    detail: str  # its changes, or its reasons
    release: str  # what would end its hold
    url: str  # of its message
    diff: str


@dataclass(frozen=True, slots=True)
class EventStatus:
    kind: str
    title: str
    url: str
    cells: dict[str, str]
    deadline: datetime
    waits_for: str | None  # a held move's ref, or "Hiatus"


@dataclass(frozen=True, slots=True)
class Status:
    """The fields are the keys of `status --json`, which are stable."""

    tracker: str
    mode: str
    as_of: datetime
    stopped: Note | None
    retired: Note | None
    hiatus: Note | None
    trouble: Note | None
    held: list[ListedRuling]
    advised: list[ListedRuling]
    changed_rules: list[Note]
    uncovered: list[str]  # the titles of the Ruleset's dynastic sections that no rule covers
    problems: list[Note]
    flagged: list[Note]  # hand edits that are illegal or unexplained
    warnings: list[Note]
    events: list[EventStatus]
    reports: list[str]
    tallies: list[Tally]
    rulings: list[ListedRuling]
    phrases: list[str]
    omitted: dict[str, int]  # by key, how many more a list would have

    def as_json(self) -> dict[str, Any]:
        def with_iso_times(fields: list[tuple[str, Any]]) -> dict[str, Any]:
            return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in fields}

        return asdict(self, dict_factory=with_iso_times) | {"tallies": [tally.as_json() for tally in self.tallies]}


def status_of(view: GameView, *, looks_for_trouble: bool = True) -> Status:
    """Without `looks_for_trouble` it is much quicker, and lists no problems or warnings."""
    ledger, game, state, playing = view.ledger, view.config.game, view.state(), not view.retired
    wordings = zip(state.rules.actions, state.rules.phrases, strict=True)
    held = [entry for entry in ledger.entries("held", "disputed", "saving") if entry.is_known_to(PUBLIC)]
    problems = tracker_problems(view) if looks_for_trouble else []
    lists: dict[str, Any] = {
        "held": [_listed(view, entry) for entry in held if playing],
        "advised": [_listed(view, entry) for entry in ledger.entries("advised") if playing],
        "changed_rules": _changed_rules(view) if playing else [],
        "problems": [_note(view, text, revision) for text, revision in problems],
        "flagged": [_note(view, text, revision) for text, revision in flagged_edits(view)],
        "warnings": [Note(_cut(text), url) for text, url in warnings_of(view)] if looks_for_trouble else [],
        "events": [_event(view, post) for post in sorted(view.deadlines, key=view.deadlines.__getitem__) if playing],
        "reports": _reports(view) if playing else [],
        "uncovered": uncovered_sections(view) if playing else [],
        "tallies": open_tallies(view) if game.uses("votes") else [],
        "phrases": [phrase.display for action, phrase in wordings if playing and not action.private],
    }
    return Status(
        tracker=game.tracker,
        mode=game.mode,
        as_of=view.now,
        stopped=_stopped(view),
        retired=None if playing else _retired(view),
        hiatus=_hiatus(view) if playing else None,
        trouble=_trouble(view),
        rulings=[_listed(view, entry) for entry in ledger.recent_entries(MAX_RULINGS)],
        omitted={key: len(items) - MAX_LISTED for key, items in lists.items() if len(items) > MAX_LISTED},
        **{key: items[:MAX_LISTED] for key, items in lists.items()},
    )


def _reports(view: GameView) -> list[str]:
    lines = [*ask_packs(view.state(), lambda pack: pack.reports), *automatic_reports(view)]
    return list(map(_cut, lines))


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 3] + "..."


def _note(view: GameView, text: str, revision: int | None) -> Note:
    return Note(_cut(text), view.services.wiki.diff_url(revision) if revision else "")


def _stopped(view: GameView) -> Note | None:
    _, text = view.facts.get(STOP_PAGE) or (None, "")
    page = view.services.stop_page
    advice = f"{page} says {wording.quoted(text)}, so the bot writes nothing. Blank it to let the bot catch up."
    return Note(advice, view.services.wiki.page_url(page)) if text else None


def _retired(view: GameView) -> Note:
    undo = f'If this is a mistake: "{view.bot_name}: undo {view.ledger.cells.get(RETIRED)}".'
    handover, how = handover_of(view), wording.how_to_start_again(view.bot_name)
    if handover.step == "undone":
        return Note("The handover is undone, and the bot is going back to the last dynasty.")
    named = f" {handover.emperor} has been named." if handover.emperor else ""
    return Note(f"The dynasty is over, and the bot makes no more rulings. {how}{named} {undo}")


def _hiatus(view: GameView) -> Note | None:
    resumes = view.play_resumes(view.now)
    if resumes == view.now:
        return None
    effect = "moves are rejected, and deadlines wait."
    if declaration := next((post for post in view.declarations if post.status == "open"), None):
        return Note(f"While {wording.quoted(declaration.title)} is open, {effect}", declaration.url)
    return Note(f"Until {'further notice' if resumes == FOREVER else when(resumes)}, {effect}")


def _trouble(view: GameView) -> Note | None:
    failure = view.facts.get(FAILURE)
    if failure is None or failure.ended:
        return None
    return Note(_cut(f"Polls have been failing since {when(failure.time)}. {failure.text}"))


def detail_of(view: GameView, ruling: RulingView) -> str:
    """A ruling's changes, or else its reasons."""
    changes = ruling.changes
    if ruling.stage == "disputed":
        return wording.describe_differences(changes, view.tracker.current)
    if ruling.is_legal and changes:
        return wording.describe_changes(changes, ruling.table_titles)
    return " ".join(ruling.lines)


def _listed(view: GameView, entry: Entry) -> ListedRuling:
    ruling = shown_to(PUBLIC, entry, view)
    return ListedRuling(
        ref=ruling.ref,
        time=ruling.time,
        move=_cut(ruling.label),
        verdict=ruling.verdict,
        standing=standing_of(ruling),
        detail=_cut(detail_of(view, ruling)),
        release=wording.release(ruling, view.bot_name) if ruling.stage in ("held", "disputed") else "",
        url=ruling.item.url if ruling.item else "",
        diff=view.services.wiki.diff_url(ruling.revision) if ruling.revision else "",
    )


def _changed_rules(view: GameView) -> list[Note]:
    game, wiki, notes = view.config.game, view.services.wiki, []
    for section, reason in holding_sections(view):
        release = f'Its moves are held until the Emperor comments "{view.bot_name}: accept {section.title}".'
        text = f"{reason} {release} {before_accepting(view, section)}".rstrip()
        notes.append(Note(_cut(text), wiki.page_url(game.ruleset)))
    return notes + [Note(_cut(text), wiki.page_url(game.house_rules)) for text in view.rulebook.house_problems()]


def _event(view: GameView, post: str) -> EventStatus:
    kind, cells = describe_event(view.state(), post)
    record, deadline = view.ledger.thread(post), view.deadlines[post]
    due = max(deadline, view.now)
    held = next((entry.ref for entry in view.held_entries if entry.queue == post), None)
    return EventStatus(
        kind=kind,
        title=_cut(record.post.title if record else post),
        url=record.post.url if record else "",
        cells={column: _cut(value) for column, value in cells.items()},
        deadline=deadline,
        waits_for=held or ("Hiatus" if view.play_resumes(due) > due else None),
    )
