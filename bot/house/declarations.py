"""Rows that say what a column holds, where a guess is not enough."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.house.layout import Field, Holds, Layout, Table
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.pieces import split_unquoted
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt, fold
from parsers.tracker import values
from parsers.tracker.hints import declared_argument

_TYPES: dict[str, Holds] = {
    "number": "number",
    "whole number": "number",
    "integer": "number",
    "decimal": "number",
    "decimal number": "number",
    "text": "text",
    "name": "text",
    "yes/no": "flag",
    "yes or no": "flag",
    "flag": "flag",
    "list": "list",
    "counts": "counts",
    "counted list": "counts",
    "time": "time",
    "date": "time",
}
_NUMBER = r"([-+]?\d[\d,]{0,18}(?:\.\d{1,6})?)"
_RANGES = [
    rf"(?:from |between )?{_NUMBER} ?(?:to|and|-|\.\.\.?) ?{_NUMBER}",
    rf"(?:at least|from|min|minimum|>=|≥) ?{_NUMBER}()",
    rf"{_NUMBER} ?(?:or more|or higher|and up|\+)()",
    rf"()(?:at most|up to|max|maximum|<=|≤) ?{_NUMBER}",
    rf"(){_NUMBER} or (?:less|fewer|lower)",
]


def read_range(text: str) -> tuple[Decimal | None, Decimal | None] | None:
    """The ends that are given, if `text` is a range."""
    found = next(filter(None, (re.fullmatch(pattern, fold(text)) for pattern in _RANGES)), None)
    if found is None:
        return None
    low, high = (Decimal(end.replace(",", "")) if end else None for end in found.groups())
    if low is not None and high is not None and low > high:
        raise Mistake(f"The range {excerpt(text)} must give its lower end first.")
    return low, high


def read_options(text: str) -> tuple[str, ...]:
    names = split_unquoted(r"(?i) *(?:, *(?:or |and )?|[;\n]| or ) *", text.strip(" ."))
    return tuple(dict.fromkeys(filter(None, (name.strip('" ') for name in names))))


def is_of_a_table(row: HouseRow) -> bool:
    """Whether a declaration makes a table or names the players', and so must come before those of columns."""
    return bool(re.match(r"(?:the )?players|(?:an? )?(?:hidden|secret) table", fold(row["Type"])))


def declare(layout: Layout, row: HouseRow) -> Layout:
    """`layout` with a declaration in force. Raises Mistake."""
    world, kind = World(layout), " ".join(row["Type"].replace("\n", ", ").split()).rstrip(".")
    if (argument := declared_argument(kind)) is not None:
        if not argument:
            raise Mistake('Say which argument to read, as in "template whose value is argument 2".')
        return layout  # the tracker itself takes this hint
    if private := re.fullmatch(r"(?:an? )?(hidden|secret) table", fold(kind)):
        if world.noun(row["Column"]) or world.is_header(row["Column"]):
            raise Mistake(f"The game has a {row['Column']} already. Give the {private[1]} table another name.")
        table = Table(row["Column"], kept="secret" if private[1] == "secret" else "hidden")
        return replace(layout, tables=(*layout.tables, table))
    is_a_column = world.players.field(row["Column"]) or "'s " in row.title
    if re.fullmatch(r"(?:the )?players?(?:'s?)?(?: table)?", fold(kind)) and not is_a_column:
        if not (players := world.noun(row["Column"])):
            raise Mistake(f"There is no table {excerpt(row['Column'])}.{did_you_mean(row['Column'], world.nouns)}")
        return replace(layout, players=players.name)
    marks = r"(?i)\b(hidden|secret|single|shared|global)\b(?: value\b)?"
    words = set(map(fold, re.findall(marks, kind)))
    hidden = bool(words & {"hidden", "secret"})
    table, name = _place(world, row, hidden, is_single=bool(words - {"hidden", "secret"}))
    old = table.field(name)
    hidden |= table.kept != "tracker"
    if hidden and old and not old.hidden:
        raise Mistake(f"{old.name} is on the tracker, where it cannot be hidden. Give the hidden value another name.")
    if not hidden and not old:
        hint = did_you_mean(name, world.headers) or ' To keep it off the tracker, put "hidden" before its type.'
        raise Mistake(f"The tracker has no column or single value {excerpt(name)}.{hint}")
    field = replace(
        old or Field(name), hidden=hidden, secret="secret" in words or table.kept == "secret", declared=True
    )
    field = _with_type(world, field, re.sub(marks, "", kind).strip(" ,;()"))
    field = _with_default(_with_range(field, row["Range"]), row["Default"])
    return replace(layout, tables=tuple(table.having(field) if each is table else each for each in layout.tables))


def _place(world: World, row: HouseRow, hidden: bool, *, is_single: bool) -> tuple[Table, str]:
    noun, name = row["Table"], row["Column"]
    if not noun and (owned := re.fullmatch(r"(.+?)'s? (.+)", name)) and world.noun(owned[1]):
        noun, name = owned.groups()
    if noun and not (table := world.noun(noun)):
        raise Mistake(f"There is no table {excerpt(noun)}.{did_you_mean(noun, world.nouns)}")
    if noun and table:
        return table, name
    if is_single:
        return world.singles, name
    having = [table for table in (world.players, *world.tables, world.singles) if table.field(name)]
    return having[0] if having and not hidden else world.players, name


def _with_type(world: World, field: Field, kind: str) -> Field:
    if listed := re.fullmatch(r"(?i)(?:an? )?(one|list|counts) of:? (.+)", kind):
        holds: Holds = "text" if fold(listed[1]) == "one" else _TYPES[fold(listed[1])]
        is_open = world.noun(listed[2]) or fold(listed[2]) in ("names", "items", "things")
        return replace(field, holds=holds, options=() if is_open else read_options(listed[2]))
    kind = re.sub(r"^an? ", "", fold(kind))
    if places := re.search(r"\b([1-6]|one|two) (?:decimals?|(?:decimal )?places?)\b", kind):
        return replace(field, holds="number", places={"one": 1, "two": 2}.get(places[1]) or int(places[1]))
    if known := _TYPES.get(kind) or _TYPES.get(kind.removesuffix("s")):
        return replace(field, holds=known, places=(field.places or 1) if "decimal" in kind else 0)
    if kind and not world.noun(kind):
        hint = did_you_mean(kind, _TYPES) or " The types are number, decimal, text, yes/no, list, counts and time."
        raise Mistake(f"{excerpt(kind)} is not a type.{hint}")
    return replace(field, holds="text") if kind else field


def _with_range(field: Field, text: str) -> Field:
    if not text:
        return field
    if field.holds in ("text", "list", "counts"):
        return replace(field, options=read_options(re.sub(r"(?i)^one of:? ", "", text)))
    if re.fullmatch(r"any(?: number)?|unlimited|(?:may|can) be negative", fold(text)):
        return replace(field, holds="number", low=None, high=None)
    if not (ends := read_range(text)) or field.holds not in ("number", "any"):
        raise Mistake(f'{excerpt(text)} is not a range of numbers, such as "0 to 10", "at least -5" or "any".')
    low, high = ends
    return replace(field, holds="number", low=field.low if low is None else low, high=high)


def _with_default(field: Field, text: str) -> Field:
    text = text.strip('"') or field.default
    try:
        if field.holds == "any" and re.fullmatch(_NUMBER, text):
            field = replace(field, holds="number")
        if field.holds == "number":
            number = values.read_number(text) if text else max(field.low or Decimal(0), Decimal(0))
            number = number or Decimal(0)
            if (field.low is not None and number < field.low) or (field.high is not None and number > field.high):
                raise ValueError(f"{number} is out of the range")
            if number != round(number, field.places):
                raise ValueError(f"{number} has more decimal places than the type")
            text = str(number)
        elif field.holds == "flag":
            values.read_flag(text)
    except (ValueError, ArithmeticError) as error:
        raise Mistake(f"The default will not do: {error}.") from None
    return replace(field, default=text)
