"""Playing a case, and comparing what happened with what it expects."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from bot.engine.dice import face_named
from bot.engine.moves import misread_examples
from bot.engine.ruling import Die, Verdict
from bot.errors import Trouble, UsageError
from bot.game.view import GameView
from bot.replay.case import LoadedCase, Step, page_title
from bot.replay.cells import differences
from bot.replay.sandbox import Sandbox
from bot.reports.tallies import tallies_of
from bot.sites.protocols import Missing
from parsers.blog.messages import VOTABLE
from parsers.names import fold


class WrongDice(Trouble):
    """A case's dice do not fit the rolls that its game makes."""


class ListedDice:
    def __init__(self, faces: Sequence[str], seed: int | None = None) -> None:
        """With a `seed`, there are random faces after the listed ones."""
        self.left = list(faces)
        self._random = None if seed is None else Random(seed)

    def __call__(self, die: Die) -> int:
        if not self.left and self._random:
            return self._random.randint(1, die.sides)
        if not self.left:
            raise WrongDice(f"the game rolls {die}, but `dice` has no face left")
        typed = self.left.pop(0)
        if (face := face_named(die, typed)) is None:
            raise WrongDice(f"the next face in `dice` is {typed}, which {die} does not have")
        return face


@dataclass
class Outcome:
    title: str
    verdicts: list[Verdict | None]
    notices: list[str]
    pages: dict[str, str]
    tallies: dict[str, dict[str, Any]]
    edits: dict[str, dict[str, Any]]
    private: dict[str, list[str]]  # what each player was told
    failures: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "failures"}
        return {"title": self.title, "passed": not self.failures} | fields


def run_case(loaded: LoadedCase, progress: Callable[[str, int, int], None] = lambda *step: None) -> Outcome:
    case, dice = loaded.case, ListedDice(loaded.case.dice, loaded.case.seed)
    place, failures = "`start`", []
    try:
        sandbox = Sandbox(loaded, dice)
        sandbox.services.progress = progress
        view = sandbox.poll()
        state = view.state()
        outside = [action for action in state.rules.actions if action.pack.is_guarded]
        misread = [fault for action in outside for fault in misread_examples(state, action)]
        try:
            for number, step in enumerate(case.steps, 1):
                place = f"step {number}"
                sandbox.take(step)
                if not step.down:
                    sandbox.poll()
                progress("Playing", number, len(case.steps))
            view = sandbox.poll()
        except WrongDice as error:
            failures.append(f"At {place}, {error}.")
        place = "`end`"
        outcome = _observe(sandbox, view, list(loaded.pages))
        outcome.failures = misread + (failures or list(_failures(sandbox, outcome, dice)))
    except UsageError as error:
        raise UsageError(f'{loaded.path}, case "{case.title}", {place}: {error}') from None
    sandbox.services.ledger.close()
    return outcome


def _observe(sandbox: Sandbox, view: GameView, titles: list[str]) -> Outcome:
    case = sandbox.case
    verdicts = [sandbox.verdict(number) for number in range(1, len(sandbox.steps) + 1)]
    edited = [step.page for step in sandbox.steps if step.page]
    posts = {number: view.ledger.thread(post) for number, post in sandbox.posts.items()}
    counted = {number: record.post for number, record in posts.items() if record and record.post.category in VOTABLE}
    has_votes = case.tallies or sandbox.services.config.game.uses("votes")
    tallies = zip(counted, tallies_of(view, list(counted.values())), strict=True) if has_votes else ()
    private: dict[str, list[str]] = {}
    for notice in view.ledger.notices("private"):
        private.setdefault(notice.audience.player, []).append(notice.text)
    return Outcome(
        private=private,
        title=case.title,
        verdicts=verdicts + [None] * (len(case.steps) - len(verdicts)),
        notices=[notice.full_text for notice in sandbox.notices()],
        pages={title: sandbox.wiki.text(title) for title in titles + edited},
        tallies={str(number): tally.as_json() for number, tally in tallies},
        edits={
            str(number): _edit_as_json(sandbox, number)
            for number, step in enumerate(sandbox.steps, 1)
            if step.is_tracker_edit and case.explain_edits
        },
    )


def _edit_as_json(sandbox: Sandbox, number: int) -> dict[str, Any]:
    found = sandbox.edit_verdict(number)  # there is none if the step left the page as it was
    return {"verdict": found.verdict if found else "unchecked", "moves": list(found.moves) if found else []}


def _step_problems(sandbox: Sandbox, outcome: Outcome, number: int) -> Iterator[str]:
    step, edit = sandbox.case.steps[number - 1], outcome.edits.get(str(number))
    verdict = edit["verdict"] if edit else outcome.verdicts[number - 1]
    if step.verdict not in (None, verdict):
        found = sandbox.edit_verdict(number)
        reason = f" ({found.reason.rstrip('.')})" if found and found.reason else ""
        yield f"should be {step.verdict}, but is {verdict}{reason}"
    if edit and step.moves is not None and sorted(map(fold, step.moves)) != sorted(map(fold, edit["moves"])):
        yield f"should be the moves {list(step.moves)}, but is {edit['moves']}"


def _failures(sandbox: Sandbox, outcome: Outcome, dice: ListedDice) -> Iterator[str]:
    case = sandbox.case
    for number, step in enumerate(case.steps, 1):
        problems = list(_step_problems(sandbox, outcome, number))
        told = sandbox.told(number) if step.told or (problems and step.privately) else ""
        problems += [f'should draw a private message that says "{text}"' for text in step.told if text not in told]
        if problems or not sandbox.draws_own_notices(number, step.says):
            said = sandbox.said(number)
            problems += [f'should draw a notice that says "{text}"' for text in step.says if text not in said]
            if problems:
                heard = f"The bot said:\n{said}" if said else "The bot said nothing."
                heard += f"\nIn private, it said:\n{told}" if told else ""
                yield f"Step {number}{_in_brief(step)} {', and '.join(problems)}. {heard}"
    if dice.left:
        yield f"These faces in `dice` were never rolled: {', '.join(dice.left)}."
    if case.end is not None:
        yield from (f"At the end, {text}." for text in differences(sandbox.start, sandbox.tracker, case.end))
    yield from _page_failures(sandbox)
    for number, expected in case.tallies.items():
        tally = outcome.tallies.get(str(number), {})
        for key, value in expected.model_dump(by_alias=True, exclude_none=True).items():
            if _comparable(tally.get(key)) != _comparable(value):
                yield f"In the tally of step {number}, `{key}` should be {value}, but is {tally.get(key)}."


def _in_brief(step: Step) -> str:
    return f" ({step.by}: {(step.text or step.privately or '')[:80]})" if step.is_message else ""


def _page_failures(sandbox: Sandbox) -> Iterator[str]:
    for title, texts in sandbox.case.shows.items():
        try:
            page = sandbox.wiki.text(page_title(title))
        except Missing:
            page = ""
        yield from (f"At the end, the page {title} should have {text!r}." for text in texts if text not in page)
    for text in sandbox.case.never:
        if place := next((place for place, written in sandbox.published() if text in written), None):
            yield f'The bot should never write "{text}" in public, but it is in {place}.'


def _comparable(value: object) -> object:
    return {fold(key): item for key, item in value.items()} if isinstance(value, dict) else value
