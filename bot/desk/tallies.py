"""Vote counts, from the threads that the ledger holds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from bot.cycle.context import Cycle
from bot.cycle.gather import WATCH_VOTES
from bot.desk.players import voters
from bot.votes import Tally, VoteRules, count_votes
from parsers.blog.messages import PROPOSAL, VOTABLE, Comment, Post


def _proposals(cycle: Cycle) -> list[Post]:
    """Oldest first. Nothing is known of one that was still open when the bot stopped watching it."""
    posts = [record.post for record in cycle.ledger.threads(category=PROPOSAL) if not record.gone]
    watched = cycle.now - WATCH_VOTES
    return [replace(post, status=None) if post.status == "open" and post.time < watched else post for post in posts]


def _open_matters(cycle: Cycle) -> list[Post]:
    records = cycle.ledger.open_threads(cycle.now - WATCH_VOTES)
    return [record.post for record in records if record.post.category in VOTABLE and not record.gone]


def tallies_of(cycle: Cycle, posts: Sequence[Post]) -> list[Tally]:
    roster, rules = voters(cycle), VoteRules(**cycle.referee.packs.settings.get("votes", {}))
    queue = [post for post in _open_matters(cycle) if post.category == PROPOSAL]
    archive = cache(partial(_proposals, cycle))

    def count(post: Post, proposals: Sequence[Post]) -> Tally:
        position = next((index for index, other in enumerate(proposals) if other.id == post.id), 0)
        return count_votes(
            post,
            [Comment(item.author, item.time, item.html) for item in cycle.ledger.comments(post.id)],
            voter=cycle.accounts.player_of,
            roster=roster,
            emperor=cycle.config.game.emperor,
            now=cycle.now,
            earlier=proposals[:position],
            rules=rules,
        )

    # Only a condition looks further back than the queue, and the archive may be long.
    return [count(post, archive()) if (tally := count(post, queue)).conditions else tally for post in posts]


def tally_of(cycle: Cycle, post: Post) -> Tally:
    return tallies_of(cycle, [post])[0]


def open_tallies(cycle: Cycle) -> list[Tally]:
    """Of each open votable matter, oldest first."""
    return tallies_of(cycle, _open_matters(cycle))
