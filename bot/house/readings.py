"""Each row of the House Rules that is in force, read back."""

import re
from collections.abc import Iterator, Sequence

from bot.house.actions import HouseRule, sections_of
from bot.house.automatic.rule import WhenRule
from bot.house.compiling import page_of, world_of
from bot.house.glossary import meaning_of, term_of
from bot.house.layout import Layout
from bot.house.readback import Phrasing, ReadBack, describe, describe_term
from bot.house.trust import Tracked
from bot.house.world import World


def read_back(rows: Sequence[Tracked], layout: Layout) -> Iterator[tuple[Tracked, ReadBack | None]]:
    """None for a row that is not in force. Declarations are left out, since they say all that they mean."""
    page = page_of(rows)
    world = world_of(layout, page)
    for row in (row for row in rows if row.trusted and row.trusted.kind != "declaration"):
        text = row.in_force
        if text is None:
            yield row, None
        elif text.kind == "action":
            yield row, HouseRule(text, world).read_back()
        elif text.kind == "when":
            yield row, _describe_when(WhenRule(text, world, page.moves), world)
        else:
            yield row, describe_term(meaning_of(term_of(text), world, page.moves.values())[0], world)


def _describe_when(rule: WhenRule, world: World) -> ReadBack:
    cue = rule.cue
    who = "the player" if cue.subject in (None, world.players) else f"the {cue.subject and cue.subject.name}"
    facts = {
        "Runs": cue.says.replace("{}", Phrasing(world, who).say(cue.part)) if cue.part else cue.says,
        "Limit": "; and ".join(map(str, rule.allowances)),
        "Ruleset": ", ".join(sections_of(rule.row)),
    }
    title = rule.row["Name"] or f"When: {re.sub(r'(?i)^when(?:ever)? ', '', rule.row.title)}"
    return describe(title, facts, rule.body, world, who, [cue.part] if cue.part else [])
