"""A house rule with every name resolved: whose cell, of which table, of what type.

`resolve` builds this tree, `evaluate` plays it and `readback` says it in English. A `key` is where a part keeps a
value, such as a loop's row, for the Variables beneath it.
"""

# ruff: noqa: F403 - the parts are all used as `tree.Name`
from bot.house.tree.conditions import *
from bot.house.tree.effects import *
from bot.house.tree.expressions import *
from bot.house.tree.parts import *
