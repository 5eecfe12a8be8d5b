"""Vote counts, from the threads that the ledger holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from bot.game.players import voters
from bot.game.view import WATCH_VOTES, GameView
from bot.votes import Tally, VoteRules, count_votes
from bot.votes.clauses import may_have_conditions
from parsers.blog.messages import PROPOSAL, VOTABLE, Comment, Post
from parsers.blog.speech import read_speech


def _proposals(view: GameView) -> list[Post]:
    """Oldest first. Nothing is known of one that was still open when the bot stopped watching it."""
    posts = [record.post for record in view.ledger.threads(category=PROPOSAL) if not record.gone]
    watched = view.now - WATCH_VOTES
    return [replace(post, status=None) if post.status == "open" and post.time < watched else post for post in posts]


def _open_matters(view: GameView) -> list[Post]:
    records = view.ledger.open_threads(view.now - WATCH_VOTES)
    return [record.post for record in records if record.post.category in VOTABLE and not record.gone]


def tallies_of(view: GameView, posts: Sequence[Post]) -> list[Tally]:
    roster, rules = voters(view), VoteRules(**view.services.packs.settings.get("votes", {}))
    queue = [post for post in _open_matters(view) if post.category == PROPOSAL]
    accounts = view.accounts.scratch_copy()  # of two namesakes who have made no move, the first to vote counts
    archive = cache(partial(_proposals, view))

    def count(post: Post, proposals: Sequence[Post]) -> Tally:
        position = next((index for index, other in enumerate(proposals) if other.id == post.id), 0)
        return count_votes(
            post,
            [Comment(item.author, item.time, item.html) for item in view.ledger.comments(post.id)],
            voter=accounts.claim,
            roster=roster,
            emperor=view.config.game.emperor,
            now=view.now,
            earlier=proposals[:position],
            rules=rules,
        )

    # Only a condition looks further back than the queue, and the archive may be long.
    return [count(post, archive() if may_have_conditions(read_speech(post.html).text) else queue) for post in posts]


def tally_of(view: GameView, post: Post) -> Tally:
    return tallies_of(view, [post])[0]


def open_tallies(view: GameView) -> list[Tally]:
    """Of each open votable matter, oldest first."""
    return tallies_of(view, _open_matters(view))
