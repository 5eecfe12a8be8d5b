"""The rules as the Emperor sees them: what is in force, and what has changed."""

import textwrap
from collections.abc import Iterator

from bot.engine.pack import Action
from bot.game.view import GameView
from bot.house.trust import Tracked
from bot.house.values import shown
from bot.reports.diffs import prose_diff

_KINDS = {"action": "", "when": " (runs by itself)", "term": " (a term)", "declaration": " (a declaration)"}


def describe_rules(view: GameView) -> list[str]:
    rulebook, rules = view.rulebook, view.rulebook.rules
    rows = {f"house.{row.key}": row for row in rulebook.house.rows} if rulebook.house else {}
    lines = []
    for pack in rules.packs:
        is_house = pack is rules.packs[-1] and bool(rulebook.house)
        lines += ["", pack.name]
        for action in pack.actions:
            lines += _describe_action(view, action, rows.pop(action.name, None) if is_house else None)
        for trigger in pack.triggers:
            state = _state_of(rows.pop(trigger.name, None), is_held=bool(rules.doubts(trigger)))
            sections = ", ".join(rules.sections(trigger))
            lines += [f"  [{state}] {trigger.title}{_KINDS['when']}", *[f"      Rule: {sections}."] * bool(sections)]
        for row in rows.values() if is_house else ():
            lines.append(f"  [{_state_of(row)}] {row.title}{_KINDS[row.latest.kind]}")
        settings = rules.settings[pack.name].items()
        lines += ["  Settings:", *(f"    {name} = {_setting(value)}" for name, value in settings)]
    lines += _changes(view)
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


def _describe_action(view: GameView, action: Action, row: Tracked | None) -> Iterator[str]:
    rules = view.rulebook.rules
    yield f"  [{_state_of(row, is_held=bool(rules.doubts(action)))}] {rules.phrase(action, action.phrase).display}"
    text = row and (row.good if row.stands else row.trusted)
    limit = str(rules.limit(action) or "none") if not text else text["Limit"].replace("\n", "; ") or "none"
    who = (
        {"emperor": "the Emperor", "anyone": "players and the Emperor"}.get(action.who) if not row or row.stands else ""
    )
    details = {"Limit": limit, "For": who, "Rule": ", ".join(rules.sections(action))}
    yield "      " + " ".join(f"{name}: {value}." for name, value in details.items() if value)
    yield from (f'      Example: "{rules.words(action.pack).text(example)}"' for example in action.examples)


def _changes(view: GameView) -> Iterator[str]:
    rulebook = view.rulebook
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
    for problem in [*rulebook.house_problems(), *(rulebook.house.warnings() if rulebook.house else ())]:
        yield from ("", problem)


def _indented(text: str) -> str:
    return textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
