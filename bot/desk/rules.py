"""The rules as the Emperor sees them: what is in force, what has changed, and how a move would go."""

import html
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from bot.cycle import wording
from bot.cycle.context import Cycle, Origin
from bot.cycle.edits import reach_revision
from bot.cycle.poll import read_wiki
from bot.cycle.referee import Referee
from bot.desk.diffs import prose_diff
from bot.engine.dice import low_dice
from bot.engine.judge import judge
from bot.engine.moves import next_move
from bot.engine.pack import Action
from bot.engine.ruling import Ruling, tracker_edits
from bot.engine.state import Message
from bot.errors import UsageError
from bot.house.trust import Tracked
from bot.house.values import shown
from bot.ledger.records import Entry
from parsers.names import did_you_mean, fold
from parsers.tracker import Unreadable


def game_on_the_wiki(referee: Referee) -> Cycle:
    """The game with every edit taken in, even one saved a moment ago. The ledger must be a copy."""
    referee.preview = lambda text: None
    is_beginning = referee.ledger.fact("origin", Origin) is None and not referee.config.game.since
    cycle = read_wiki(referee)
    while pages := [page for page in cycle.pages.values() if page.ahead]:
        page = min(pages, key=lambda page: (page.ahead[0].time, page.ahead[0].id))
        cycle.move_to(page.ahead[0].time)
        if is_beginning:  # a first run would trust every page as it stands
            page.reach(page.ahead.popleft())
        else:
            reach_revision(cycle, page)
    assert cycle.latest
    cycle.move_to(cycle.latest.horizon + referee.config.bot.margin)
    return cycle


def describe_rules(cycle: Cycle) -> list[str]:
    rulebook, rules = cycle.rulebook, cycle.rulebook.rules
    rows = {f"house.{row.key}": row for row in rulebook.house.rows} if rulebook.house else {}
    lines = []
    for pack in rules.packs:
        is_house = pack is rules.packs[-1] and bool(rulebook.house)
        lines += ["", pack._name]
        for action in pack._actions:
            lines += _describe_action(cycle, action, rows.pop(action.name, None) if is_house else None)
        for row in rows.values() if is_house else ():
            lines.append(f"  [{_state_of(row)}] {row.title}{' (a declaration)' * (row.latest.kind != 'action')}")
        settings = rules.settings[pack._name].items()
        lines += ["  Settings:", *(f"    {name} = {_setting(value)}" for name, value in settings)]
    lines += _changes(cycle)
    return lines[1:] or ["The config names no pack that has actions."]


def _setting(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_setting(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_setting, value))}]"
    return str(value).lower() if isinstance(value, bool) else shown(value)


def _state_of(row: Tracked | None, *, is_held: bool = False) -> str:
    states = {"held": is_held, "mistaken": row and row.mistake, "awaiting": row and row.awaiting}
    return ", ".join(state for state, holds in states.items() if holds) or "trusted"


def _describe_action(cycle: Cycle, action: Action, row: Tracked | None) -> Iterator[str]:
    rules = cycle.rulebook.rules
    yield f"  [{_state_of(row, is_held=bool(rules.doubts(action)))}] {rules.phrase(action, action.phrase).display}"
    text = row and (row.good if row.stands else row.trusted)
    limit = str(rules.limit(action) or "none") if not text else text["Limit"].replace("\n", "; ") or "none"
    who = (
        {"emperor": "the Emperor", "anyone": "players and the Emperor"}.get(action.who) if not row or row.stands else ""
    )
    details = {"Limit": limit, "For": who, "Rule": ", ".join(rules.sections(action))}
    yield "      " + " ".join(f"{name}: {value}." for name, value in details.items() if value)
    yield from (f'      Example: "{rules.words(action.pack).text(example)}"' for example in action.examples)


def _changes(cycle: Cycle) -> Iterator[str]:
    rulebook = cycle.rulebook
    for key, reason in rulebook.rules.untrusted.items():
        watched = rulebook.amendments.sections[key]
        yield from ("", reason)
        if watched.changed:
            yield _indented(prose_diff(watched.trusted or "", watched.current or ""))
            yield f'  To accept it: nomicbot rules accept "{watched.title}"'
    for row in rulebook.house.rows if rulebook.house else ():
        if row.awaiting:
            old, new = (text.cells if text else {} for text in (row.trusted, row.current))
            yield from ("", f'Changed in the House Rules: "{row.title}"')
            for header in {**old, **new}:
                if old.get(header) != new.get(header):
                    yield _indented(f"{header}: {prose_diff(old.get(header, ''), new.get(header, ''))}")
    for problem in rulebook.house_problems():
        yield from ("", problem)


def _indented(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def try_move(cycle: Cycle, player: str, words: str) -> list[str]:
    """The notice that the first move in `words` would draw, as a new post."""
    state = replace(cycle.state(), reported_dice=False)
    names = [*state.players(), state.emperor]
    name = next((each for each in names if fold(each) == fold(player)), None)
    if name is None:
        raise UsageError(f'The tracker has no player called "{player}".{did_you_mean(player, names)}')
    is_paused = cycle.play_resumes(cycle.now) > cycle.now
    message = Message(name, name, cycle.now, html.escape(words), "trial", is_post=True, in_hiatus=is_paused)
    # A Response is tried on the open Event that takes it, if there is one.
    messages = [message, *(replace(message, post=post, is_post=False) for post in cycle.deadlines)]
    moves = list(filter(None, (next_move(state, each) for each in messages)))
    rulings = [(move, judge(move, state, low_dice)) for move in moves]
    lines = ["A trial: nothing is changed, and the dice are dummies that show their lowest face.", ""]
    if not rulings:
        phrases = [phrase.display for phrase in state.rules.phrases]
        hint = did_you_mean(words, phrases) or " `nomicbot rules` lists the phrases."
        lines.append(f"Ignored: {wording.quoted(words)} is not a move.{hint}")
    else:
        move, ruling = next((pair for pair in rulings if pair[1].verdict == "accepted"), rulings[0])
        try:
            state.tracker.edit(tracker_edits(ruling.changes))
        except Unreadable as error:
            ruling = Ruling("held", [str(error)])
        entry = Entry("", "", "move", cycle.now, move.found.text, name, ruling=ruling)
        if ruling.verdict == "held" or ruling.secret:  # even dummy dice would show what a secret does
            reasons = " ".join(ruling.lines) or "Its outcome depends on a secret, so it is not shown."
            lines.append(f"{ruling.verdict.capitalize()}: {entry.label}.\n{reasons}")
        else:
            lines.append(wording.accepted(entry) if ruling.verdict == "accepted" else wording.rejected(entry))
        lines += ["Only the first move is tried."] if move.followers else []
    return lines + [line for problem in cycle.rulebook.house_problems() for line in ("", problem)]
