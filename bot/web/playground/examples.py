"""The phrases that the page offers to try."""

from bot.service.examples import Example, examples_of
from bot.web.playground.playthrough import Playthrough
from parsers.blog.messages import VOTABLE


def examples_for(game: Playthrough, actor: str, thread: int | None) -> list[Example]:
    """The legal ones first. They go on `thread` if moves count there."""
    post = game.sandbox.blog.posts[game.threads[thread or 0]]
    here = post.id if post.category not in VOTABLE and game.is_watched(post) else game.threads[0]
    found = examples_of(game.view, actor, here)
    if game.view.config.game.uses("votes"):
        found.append(Example("Add a rule: every player gets a hat.", None, "Proposal: Hats for all"))
    return sorted(found, key=lambda example: not example.is_legal)
