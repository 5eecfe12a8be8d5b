"""What "up to", "down to" and their like put a limit on: the cell's total, or the change to it."""

from bot.house import tree
from bot.house.resolve.names import number
from bot.house.resolve.numbers import in_points
from bot.house.resolve.scope import Scope
from bot.house.tree import Expr
from parsers.house.syntax import Node
from parsers.names import excerpt


def read_bound(scope: Scope, node: Node, way: str = "", amount: Expr | None = None) -> tree.Bound | None:
    """`way` is "+" for a gain of the `amount`, "-" for a loss, and "both" where one gains what another loses."""
    if not node:
        return None
    word = node.parts[0].value
    with scope.from_subject():
        limit = number(scope, in_points(node.parts[1]))
    is_top = word in ("most", "maximum", "change-most")
    is_worked_out = scope.is_repeated or not (amount and amount.is_plain)
    # A loss never reaches a ceiling, nor a gain a floor, so there the limit can only be on the amount.
    is_on_change = word.startswith("change") or (way == "-" and is_top)
    is_on_change |= way == "+" and word == "minimum" and is_worked_out
    is_in_doubt = is_worked_out and word in ("most", "maximum", "minimum") and limit.is_plain
    if way and is_in_doubt and not is_on_change and not (isinstance(limit, tree.Constant) and limit.value == 0):
        other = f"by at {'most' if is_top else 'least'} {limit.text}"
        scope.warn(f'{excerpt(node.text)} limits the total in the cell. To limit the change, write "{other}".')
    return tree.Bound(is_top, limit, is_on_change)
