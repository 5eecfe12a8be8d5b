"""Playing the typed tree."""

from bot.house.evaluate import conditions, expressions, transfers  # noqa: F401 - they register with `dispatch`
from bot.house.evaluate.dispatch import is_met, value_of
from bot.house.evaluate.effects import carry_out

__all__ = ["carry_out", "is_met", "value_of"]
