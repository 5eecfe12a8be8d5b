"""The state of play, worked out from the ledger alone. It holds no secret, and its size is bounded."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from bot.cycle import wording
from bot.cycle.context import RETIRED, WATCH, Cycle
from bot.cycle.hiatus import FOREVER
from bot.cycle.renames import renames_in
from bot.cycle.retirement import HOW_TO_START_AGAIN
from bot.desk.explain import standing_of
from bot.desk.problems import tracker_problems
from bot.desk.tallies import open_tallies
from bot.engine.hooks import ask_packs, describe_event
from bot.engine.state import when
from bot.ledger.records import Entry, Failure, Finding
from bot.votes import Tally

MAX_LISTED = 50  # in one section
MAX_RULINGS = 20
_MAX_TEXT = 1000
_TROUBLE_SHOWN = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    url: str = ""


@dataclass(frozen=True, slots=True)
class Case:
    """A ruling, as the desk lists it."""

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
class OpenEvent:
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
    held: list[Case]
    advised: list[Case]
    changed_rules: list[Note]
    problems: list[Note]
    warnings: list[Note]
    events: list[OpenEvent]
    reports: list[str]
    tallies: list[Tally]
    rulings: list[Case]
    phrases: list[str]
    omitted: dict[str, int]  # by key, how many more a list would have

    def as_json(self) -> dict[str, Any]:
        def with_iso_times(fields: list[tuple[str, Any]]) -> dict[str, Any]:
            return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in fields}

        return asdict(self, dict_factory=with_iso_times) | {"tallies": [tally.as_json() for tally in self.tallies]}


def status_of(cycle: Cycle) -> Status:
    cycle.offline = True
    ledger, game, state, playing = cycle.ledger, cycle.config.game, cycle.state(), not cycle.retired
    lists: dict[str, Any] = {
        "held": [_case(cycle, entry) for entry in ledger.entries("held", "disputed", "saving") if playing],
        "advised": [_case(cycle, entry) for entry in ledger.entries("advised") if playing],
        "changed_rules": _changed_rules(cycle) if playing else [],
        "problems": [_note(cycle, text, revision) for text, revision in tracker_problems(cycle)],
        "warnings": _warnings(cycle),
        "events": [_event(cycle, post) for post in sorted(cycle.deadlines, key=cycle.deadlines.__getitem__) if playing],
        "reports": [_cut(line) for line in ask_packs(state, lambda pack: pack._reports)] if playing else [],
        "tallies": open_tallies(cycle) if game.uses("votes") else [],
        "phrases": [phrase.display for phrase in state.rules.phrases if playing],
    }
    return Status(
        tracker=game.tracker,
        mode=game.mode,
        as_of=cycle.now,
        stopped=_stopped(cycle),
        retired=None if playing else _retired(cycle),
        hiatus=_hiatus(cycle) if playing else None,
        trouble=_trouble(cycle),
        rulings=[_case(cycle, entry) for entry in ledger.recent_entries(MAX_RULINGS)],
        omitted={key: len(items) - MAX_LISTED for key, items in lists.items() if len(items) > MAX_LISTED},
        **{key: items[:MAX_LISTED] for key, items in lists.items()},
    )


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 3] + "..."


def _note(cycle: Cycle, text: str, revision: int | None) -> Note:
    return Note(_cut(text), cycle.referee.wiki.diff_url(revision) if revision else "")


def _stopped(cycle: Cycle) -> Note | None:
    _, text = cycle.ledger.fact("stop", tuple[int | None, str]) or (None, "")
    page = cycle.referee.stop_page
    advice = f"{page} says {wording.quoted(text)}, so the bot writes nothing. Blank it to let the bot catch up."
    return Note(advice, cycle.referee.wiki.page_url(page)) if text else None


def _retired(cycle: Cycle) -> Note:
    undo = f'If this is a mistake: "{cycle.bot_name}: undo {cycle.ledger.cells.get(RETIRED)}".'
    return Note(f"The dynasty is over, and the bot makes no more rulings. {HOW_TO_START_AGAIN} {undo}")


def _hiatus(cycle: Cycle) -> Note | None:
    resumes = cycle.play_resumes(cycle.now)
    if resumes == cycle.now:
        return None
    effect = "moves are rejected, and deadlines wait."
    if declaration := next((post for post in cycle.declarations if post.status == "open"), None):
        return Note(f"While {wording.quoted(declaration.title)} is open, {effect}", declaration.url)
    return Note(f"Until {'further notice' if resumes == FOREVER else when(resumes)}, {effect}")


def _trouble(cycle: Cycle) -> Note | None:
    failure = cycle.ledger.fact("failure", Failure)
    if failure is None or failure.ended:
        return None
    return Note(_cut(f"Polls have been failing since {when(failure.time)}. {failure.text}"))


def detail_of(cycle: Cycle, entry: Entry) -> str:
    """A ruling's changes, or else its reasons."""
    changes = entry.ruling.visible
    if entry.stage == "disputed":
        return wording.describe_differences(changes, cycle.board.view)
    if entry.ruling.verdict == "accepted" and changes:
        return wording.describe_changes(changes)
    return " ".join(entry.ruling.lines)


def _case(cycle: Cycle, entry: Entry) -> Case:
    return Case(
        ref=entry.ref,
        time=entry.time,
        move=_cut(entry.label),
        verdict=entry.verdict,
        standing=standing_of(entry),
        detail=_cut(detail_of(cycle, entry)),
        release=wording.release(entry, cycle.bot_name) if entry.stage in ("held", "disputed") else "",
        url=entry.item.url if entry.item else "",
        diff=cycle.referee.wiki.diff_url(entry.revision) if entry.revision else "",
    )


def _changed_rules(cycle: Cycle) -> list[Note]:
    rules, game, wiki = cycle.rulebook.rules, cycle.config.game, cycle.referee.wiki
    used = {doubt for action in rules.actions for doubt in rules.doubts(action)}
    notes = [
        Note(
            f'{reason} Its moves are held until the Emperor comments "{cycle.bot_name}: accept {watched.title}".',
            wiki.page_url(game.ruleset),
        )
        for key, watched in cycle.rulebook.amendments.sections.items()
        if (reason := rules.untrusted.get(key)) in used
    ]
    return notes + [Note(_cut(text), wiki.page_url(game.house_rules)) for text in cycle.rulebook.house_problems()]


def _warnings(cycle: Cycle) -> list[Note]:
    ledger, recently, notes = cycle.ledger, cycle.now - WATCH, []
    for rename in renames_in(ledger):
        again = (
            f'The rename of "{rename.old}" to "{rename.new}" has not reached {", ".join(rename.owed)}: run it again.'
        )
        notes += [Note(again)] if rename.owed else []
    threads = {record.post.id: record for record in ledger.threads(recently)}
    threads |= {post: record for post in sorted(cycle.kept_posts()) if (record := ledger.thread(post))}
    for record in threads.values():
        if not record.complete and not record.gone:
            title = wording.quoted(record.post.title)
            text = f"The blog does not show all the comments on {title}, so moves may be missed. Start a new thread."
            notes.append(Note(text, record.post.url))
    if waiting := ledger.notices("waiting"):
        count = "1 notice is" if len(waiting) == 1 else f"{len(waiting)} notices are"
        notes.append(Note(f"{count} waiting to appear on the blog, starting with {waiting[0].marker}."))
    findings = [finding for finding in ledger.fact("findings", list[Finding]) or [] if finding.time >= recently]
    notes += [_note(cycle, f"{when(each.time)}: {each.text}", each.revision) for each in reversed(findings)]
    failure = ledger.fact("failure", Failure)
    if failure and failure.ended and cycle.now - failure.ended < _TROUBLE_SHOWN:
        text = f"A poll failed after {when(failure.time)}, and the bot has since caught up. {failure.text}"
        notes.append(Note(_cut(text)))
    for notice in reversed(ledger.notices("unseen")):
        if notice.time >= recently:
            thread = ledger.thread(notice.post)
            text = f"The notice {notice.marker} was sent but never appeared; it may await moderation. It says: "
            notes.append(Note(_cut(text + " ".join(notice.text.split())), thread.post.url if thread else ""))
    return notes


def _event(cycle: Cycle, post: str) -> OpenEvent:
    kind, cells = describe_event(cycle.state(), post)
    record, deadline = cycle.ledger.thread(post), cycle.deadlines[post]
    due = max(deadline, cycle.now)
    held = next((entry.ref for entry in cycle.holds if entry.queue == post), None)
    return OpenEvent(
        kind=kind,
        title=_cut(record.post.title if record else post),
        url=record.post.url if record else "",
        cells={column: _cut(value) for column, value in cells.items()},
        deadline=deadline,
        waits_for=held or ("Hiatus" if cycle.play_resumes(due) > due else None),
    )
