"""Counting the votes on a proposal. The bot counts; people enact."""

from bot.votes.count import count_votes
from bot.votes.tally import Tally, VoteRules

__all__ = ["Tally", "VoteRules", "count_votes"]
