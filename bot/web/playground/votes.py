"""Which of a thread's vote icons count."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.game.view import WATCH_VOTES, GameView
from bot.reports.tallies import tally_of
from parsers.blog.messages import VOTABLE, Comment, Post
from parsers.blog.speech import read_speech
from parsers.names import fold

VOTES = {"for": "FOR", "against": "AGAINST", "imperial": "DEFERENTIAL", "veto": "VETO"}  # by the icon's alt text
_SYNONYMS = {"def": "imperial", "deferential": "imperial"}


class ShownIcon(NamedTuple):
    kind: str
    words: str
    is_void: bool  # a vote that does not count


def why_uncounted(view: GameView, post: Post) -> str:
    """Why the bot counts no votes on this votable matter, if it does not."""
    if not view.config.game.uses("votes"):
        return "This game lacks the votes pack, so the bot does not count these votes."
    if post.status == "open" and post.time < view.now - WATCH_VOTES:
        return f"This has been open for over {WATCH_VOTES.days} days, so the bot no longer counts its votes."
    return ""


def shown_icons(view: GameView, post: Post, messages: Sequence[Post | Comment]) -> list[list[ShownIcon]]:
    """Those of each message."""
    icons = [[_SYNONYMS.get(icon, icon) for icon in read_speech(each.html).icons] for each in messages]
    standing = _standing_votes(view, post)
    last: dict[tuple[str, bool], tuple[int, int]] = {}  # a veto stands beside its author's vote
    for index, message in enumerate(messages):
        voter = fold(message.author.name)
        if isinstance(message, Comment) and message.time <= (post.resolved or message.time):
            for place, icon in enumerate(icons[index]):
                if icon in VOTES and VOTES[icon].lower() in standing.get(voter, ""):
                    last[voter, icon == "veto"] = index, place
    return [
        [
            ShownIcon(icon, VOTES.get(icon, icon.upper()), icon in VOTES and (index, place) not in last.values())
            for place, icon in enumerate(own)
        ]
        for index, own in enumerate(icons)
    ]


def _standing_votes(view: GameView, post: Post) -> dict[str, str]:
    """By folded name, in the tally's words."""
    if post.category not in VOTABLE or why_uncounted(view, post):
        return {}
    tally, emperor = tally_of(view, post), fold(view.config.game.emperor)
    votes = {fold(name): vote for name, vote in tally.votes.items()}
    if tally.state == "vetoed":
        votes[emperor] = f"{votes.get(emperor, '')} veto"
    return votes
