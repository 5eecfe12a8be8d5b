"""The phrases that the page offers to try."""

from bot.engine.hidden import RETIRED
from bot.replay.sandbox import BOT
from bot.service.examples import Example, examples_of
from bot.web.playground.playthrough import Playthrough
from parsers.blog.messages import VOTABLE

PROPOSAL_PREFIX = "Proposal: "


def examples_for(game: Playthrough, actor: str, thread: int | None) -> list[Example]:
    """The legal ones first. They go on `thread` if moves count there."""
    view, post = game.view, game.sandbox.blog.posts[game.threads[thread or 0]]
    here = post.id if post.category not in VOTABLE and game.is_watched(post) else game.threads[0]
    if view.retired:
        return (
            [Example(f"{BOT}: undo {view.ledger.cells.get(RETIRED)}", here)] if view.accounts.has_power(actor) else []
        )
    found = examples_of(view, actor, here)
    if view.config.game.uses("votes") and not view.in_hiatus(view.now):
        found.append(Example("Add a rule: every player gets a hat.", None, f"{PROPOSAL_PREFIX}Hats for all"))
    return sorted(found, key=lambda example: not example.is_legal)
