"""Whether two values can be compared at all. Unlike ones would never be equal, and say nothing of it."""

import calendar
import re

from bot.house import tree
from bot.house.resolve.names import KINDS
from bot.house.resolve.scope import Scope
from bot.house.resolve.spelling import is_quoted
from bot.house.tree import Expr
from bot.house.values import read_time
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt, fold

DAYS: dict[str, tuple[str, ...]] = {fold(day): (day,) for day in calendar.day_name}
DAYS |= {"weekday": tuple(calendar.day_name[:5]), "weekend": tuple(calendar.day_name[5:])}


def names_players(scope: Scope, expr: Expr) -> bool:
    """Whether a cell of text may hold a player's name, for all that has been seen in its column."""
    seen = expr.field.known if expr.field else {}
    return not seen or any(fold(player) in seen for player in scope.world.players.rows)


def _may_be_a_number(expr: Expr) -> bool:
    if expr.literal is not None:
        return bool(re.search(r"\d", expr.literal))
    if expr.kind == "row":
        return not expr.table or not expr.table.rows or any(re.search(r"\d", row) for row in expr.table.rows)
    seen = expr.field.things if expr.field else ()
    return not seen or any(re.search(r"\d", each) for each in seen)


def _are_unlike(one: Expr, other: Expr) -> bool:
    match one.kind, other.kind:
        case "number", "text" | "row" | "list" | "counts":
            return not _may_be_a_number(other)
        case "flag", "number":
            return not (isinstance(other, tree.Constant) and other.value in (0, 1))
        case "flag", "text" | "row":
            return other.literal is not None and fold(other.literal) not in ("yes", "no", "true", "false")
        case ("time", "number" | "flag" | "span" | "row") | ("span", "number" | "flag" | "text" | "row"):
            return True
    return False


def check_alike(scope: Scope, left: Expr, right: Expr) -> None:
    """For "is" and "is not"."""
    if _are_unlike(left, right) or _are_unlike(right, left):
        advice = f' To count, write "the number of {left.text}".' if left.kind in ("list", "counts") else ""
        raise Mistake(f"{_typed(left)} and {_typed(right)}, so one cannot be the other.{advice}")
    if left.kind == "time" and right.literal is not None and fold(right.literal) not in DAYS:
        check_is_time(right, "a day of the week, or a time")
    if left.kind == "number" and left.field and isinstance(right, tree.Constant) and right.value == "":
        scope.warn(f"0 counts as blank, so a {left.field.name} of 0 is blank too. To tell them apart, declare it text.")
    if left.kind in ("list", "counts") and right.kind in ("text", "row") and not right.many:
        whole = f"{left.text} is compared as a whole with {right.text}"
        scope.warn(f'{whole}. To look for it among other things, write "{left.text} contains {right.text}".')
    check_fits(scope, left, right)


def check_fits(scope: Scope, cell: Expr, value: Expr) -> None:
    """Warn of a name that the game knows, but from another column."""
    field = cell.field
    if not field or cell.kind != "text" or not field.things:
        return
    if value.table is scope.world.players and not names_players(scope, cell) and scope.world.players.field(field.name):
        mend = f"my {field.name}" if isinstance(value, tree.Me) else f"{value.text}'s {field.name}"
        scope.warn(
            f'No {field.name} has been a player\'s name, and {excerpt(value.text)} is one. Did you mean "{mend}"?'
        )
    name = fold(value.literal or "")
    elsewhere = [each.name for each in scope.world.fields if name in each.known and each.name != field.name]
    is_a_row = any(
        name in map(fold, table.rows) for table in scope.world.tables if table is scope.world.noun(field.name)
    )
    if elsewhere and name not in field.known and not is_quoted(value) and not is_a_row:
        scope.warn(f"{value.literal} has been seen in {elsewhere[0]}, but never in {field.name}.")


def check_is_time(expr: Expr, what: str = "a time") -> None:
    if expr.literal is not None and not read_time(expr.literal):
        hint = did_you_mean(expr.literal, calendar.day_name) if what != "a time" else ""
        raise Mistake(f"{excerpt(expr.literal)} is not {what}, such as 2024-03-04 09:00.{hint}")
    if expr.kind in ("number", "flag", "row", "span") or expr.many:
        advice = ' Write "now + 2 days" or "more than 2 days ago".' if expr.kind == "span" else ""
        raise Mistake(f"{_typed(expr)}, not a time.{advice or ' A date needs its day, month and year.'}")


def _typed(expr: Expr) -> str:
    return f"{excerpt(expr.text)} is {KINDS.get(expr.kind, 'several values')}"
