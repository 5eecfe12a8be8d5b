"""The rules as the Emperor sees them: what is in force, and what has changed."""

from collections.abc import Iterator

from bot.engine.pack import Action, PackSpec
from bot.engine.rules import Rules
from bot.engine.triggers import Trigger
from bot.game.view import GameView
from bot.house.trust import Tracked
from bot.house.values import shown
from bot.reports.changed_rules import before_accepting, edited_cells
from bot.reports.diffs import prose_diff
from bot.reports.read_back import readings_of, wrapped

MOVERS = {"emperor": "the Emperor", "anyone": "players and the Emperor"}  # by an action's `who`, unless it is players
_KINDS = {"action": "", "when": " (runs by itself)", "term": " (a term)", "declaration": " (a declaration)"}


def describe_rules(view: GameView) -> list[str]:
    rulebook, lines = view.rulebook, []
    for pack in rulebook.rules.packs:
        is_house = bool(rulebook.house) and pack is rulebook.rules.packs[-1]
        lines += ["", pack.name, *(_house_rows(view, pack) if is_house else _pack_rules(view, pack))]
        settings = rulebook.rules.settings[pack.name].items()
        lines += ["  Settings:", *(f"    {name} = {_setting(value)}" for name, value in settings)]
    lines += _changes(view)
    return lines[1:] or ["The config names no pack that has actions."]


def _pack_rules(view: GameView, pack: PackSpec) -> Iterator[str]:
    rules = view.rulebook.rules
    for action in pack.actions:
        yield from _action(rules, action, None, str(rules.limit(action) or "none"))
    for trigger in pack.triggers:
        yield from _trigger(rules, trigger, None)


def _house_rows(view: GameView, pack: PackSpec) -> Iterator[str]:
    rules, house, title = view.rulebook.rules, view.rulebook.house, view.config.game.house_rules
    assert house
    if not house.rows:
        yield f'  The wiki has no page "{title}".' if view.pages[title].missing else f'  "{title}" has no rows yet.'
    unlisted = {f"house.{row.key}": row for row in house.rows}
    # A limit may be in a row's sentences, and not in its Limit cell.
    limits = {f"house.{row.key}": rule.facts.get("Limit") or "none" for row, rule in readings_of(view) if rule}
    for action in pack.actions:
        yield from _action(rules, action, unlisted.pop(action.name, None), limits.get(action.name, ""))
    for trigger in pack.triggers:
        yield from _trigger(rules, trigger, unlisted.pop(trigger.name, None))
    for row in unlisted.values():
        yield f"  [{_state_of(row)}] {row.title}{_KINDS[row.latest.kind]}"


def _action(rules: Rules, action: Action, row: Tracked | None, limit: str) -> Iterator[str]:
    yield f"  [{_state_of(row, is_held=bool(rules.doubts(action)))}] {rules.phrase(action, action.phrase).display}"
    who = MOVERS.get(action.who, "") if row is None or row.stands else ""
    yield from _details({"Limit": limit, "For": who, "Rule": ", ".join(rules.sections(action))})
    yield from (f'      Example: "{rules.words(action.pack).text(example)}"' for example in action.examples)


def _trigger(rules: Rules, trigger: Trigger, row: Tracked | None) -> Iterator[str]:
    yield f"  [{_state_of(row, is_held=bool(rules.doubts(trigger)))}] {trigger.title}{_KINDS['when']}"
    yield from _details({"Rule": ", ".join(rules.sections(trigger))})


def _details(details: dict[str, str]) -> Iterator[str]:
    if given := [f"{name}: {value}." for name, value in details.items() if value]:
        yield f"      {' '.join(given)}"


def _setting(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_setting(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_setting, value))}]"
    return str(value).lower() if isinstance(value, bool) else shown(value)


def _state_of(row: Tracked | None, *, is_held: bool = False) -> str:
    states = {"held": is_held, "mistaken": row and row.mistake, "awaiting": row and row.awaiting}
    return ", ".join(state for state, applies in states.items() if applies) or "trusted"


def _changes(view: GameView) -> Iterator[str]:
    rulebook = view.rulebook
    for key, reason in rulebook.rules.untrusted.items():
        watched = rulebook.amendments.sections[key]
        yield from ("", reason)
        if watched.changed:
            yield _indented(prose_diff(watched.trusted or "", watched.current or ""))
            if caution := before_accepting(view, watched):
                yield _indented(caution)
            yield f'  To accept it: nomicbot rules accept "{watched.title}"'
    for row in rulebook.house.rows if rulebook.house else ():
        if row.awaiting:
            yield from ("", f'Changed in the House Rules: "{row.title}"')
            yield from (_indented(f"{header}: {prose_diff(old, new)}") for header, old, new in edited_cells(row))
    for problem in [*rulebook.house_problems(), *(rulebook.house.warnings() if rulebook.house else ())]:
        yield from ("", problem)


def _indented(text: str) -> str:
    return wrapped(text, "  ", "  ")
