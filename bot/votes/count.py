"""From a votable post and its comments to a Tally. No I/O and no clock."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple

from bot.votes.clauses import find_conditions, find_riders
from bot.votes.tally import State, Tally, VoteRules
from bot.votes.titles import fate_of, tags_of, without_prefix
from parsers.blog.messages import PROPOSAL, Author, Comment, Post
from parsers.blog.speech import read_speech
from parsers.names import fold, lower

FOR, AGAINST, DEFERENTIAL, VETO = "for", "against", "deferential", "veto"

_VOTE_OF_ICON = {FOR: FOR, AGAINST: AGAINST, VETO: VETO} | dict.fromkeys(("imperial", "def", DEFERENTIAL), DEFERENTIAL)
_BARE_VOTE = re.compile(r"(?:FOR|AGAINST)\b|(?i:for|against)(?=[.!]|$|<)")
_RESOLUTIONS: dict[State, Literal["enact", "fail"]] = {
    "popular": "enact",
    "unpopular": "fail",
    "vetoed": "fail",
    "withdrawn": "fail",
}


class _Ballot(NamedTuple):
    player: str
    vote: str
    words: str  # the player's own, in the comment that holds the vote


def count_votes(
    post: Post,
    comments: Sequence[Comment],
    *,
    voter: Callable[[Author], str | None],
    roster: Collection[str],
    emperor: str,
    now: datetime,
    earlier: Sequence[Post],
    rules: VoteRules,
) -> Tally:
    """The count as of `now`, or of when the post was resolved.

    `voter` gives the player behind an account, `roster` includes the Emperor, and `earlier` holds the proposals
    before this one, oldest first.
    """
    now = min(now, post.resolved or now)
    is_proposal = post.category == PROPOSAL
    spellings = {fold(name): name for name in roster}
    players, emperor = set(spellings.values()), spellings.get(fold(emperor), emperor)

    def listed_voter(account: Author) -> str | None:
        name = voter(account)
        return name and spellings.get(fold(name), name)

    author = listed_voter(post.author)
    ballots = [
        ballot
        for ballot in _ballots(comments, listed_voter, now)
        if ballot.player in players and (ballot.vote != VETO or (is_proposal and ballot.player == emperor))
    ]
    effective = {ballot.player: ballot for ballot in ballots}
    votes = _votes(effective, author if author in players else None, emperor)
    for_, against = (sum(vote.split()[0] == side for vote in votes.values()) for side in (FOR, AGAINST))
    emperor_is_out = rules.deferring_emperor_leaves_quorum and votes.get(emperor) == DEFERENTIAL
    electorate = len(players) - emperor_is_out
    quorum = int(electorate * _exactly(rules.quorum_share)) + rules.quorum_extra
    enactable_from = post.time + timedelta(hours=rules.enact_after_hours)
    times_out = post.time + timedelta(hours=rules.timeout_hours)
    tag = next((tag for tag in rules.quorum_only_tags if is_proposal and tags_of(f"[{tag}]") & tags_of(post.title)), "")
    passes_on_time = not tag and now >= times_out and for_ + against >= rules.timeout_min_votes and for_ > against

    state: State
    if not is_proposal:
        state = "open"
    elif any(ballot.vote == VETO for ballot in ballots):
        state = "vetoed"
    elif any(ballot.player == author and ballot.vote == AGAINST for ballot in ballots):
        state = "withdrawn"
    elif for_ >= quorum or passes_on_time:
        state = "popular"
    elif electorate - against < quorum or now >= times_out:
        state = "unpopular"
    else:
        state = "pending"

    status = post.status or "open"
    resolution = _RESOLUTIONS.get(state) if status == "open" else None
    queue = (other for other in earlier if not _is_stale(other, now, rules))
    waits_for = next((other.title for other in queue if is_proposal and status == other.status == "open"), None)
    text = read_speech(post.html).text
    titles = find_conditions(text, [other.title for other in earlier])
    notes = [f"{emperor} defers, and is left out of Quorum."] if emperor_is_out else []
    if tag and for_ < quorum and state in ("pending", "unpopular"):
        notes.append(f"It is tagged {tag}, so it cannot pass by timing out.")
    for player, vote in _votes_without_icons(comments, listed_voter, now).items():
        if player in players and player not in effective:
            notes.append(
                f"{player} wrote {vote} with no icon, which is no vote. To vote, type :{vote}: with its colons."
            )
    return Tally(
        title=post.title,
        url=post.url,
        kind=post.category,
        author=author or post.author.name,
        votes=votes,
        for_=for_,
        against=against,
        quorum=quorum,
        state=state,
        riders={
            phrase: _is_carried(phrase, effective.values(), rules, tie_carries)
            for phrase, tie_carries in find_riders(text).items()
        },
        conditions={without_prefix(title): fate_of(title, earlier) for title in titles},
        status=status,
        resolution=resolution,
        resolvable=resolution is not None and waits_for is None and (resolution == "fail" or now >= enactable_from),
        enactable_from=enactable_from if is_proposal else None,
        times_out=times_out if is_proposal else None,
        waits_for=waits_for,
        rules=rules,
        notes=tuple(notes),
    )


def _is_stale(post: Post, now: datetime, rules: VoteRules) -> bool:
    return bool(rules.queue_limit_hours) and now - post.time > timedelta(hours=rules.queue_limit_hours)


def _ballots(comments: Sequence[Comment], voter: Callable[[Author], str | None], now: datetime) -> list[_Ballot]:
    """Every vote cast by `now`, in order."""
    ballots: list[_Ballot] = []
    for comment in sorted(comments, key=lambda comment: comment.time):
        if comment.time <= now and not comment.author.is_bot:
            speech = read_speech(comment.html)
            votes = [_VOTE_OF_ICON[icon] for icon in speech.icons if icon in _VOTE_OF_ICON]
            if votes and (player := voter(comment.author)):
                ballots += [_Ballot(player, vote, speech.text) for vote in votes]
    return ballots


def _votes_without_icons(
    comments: Sequence[Comment], voter: Callable[[Author], str | None], now: datetime
) -> dict[str, str]:
    """By player, the last comment that begins with a bare FOR or AGAINST, as on a blog that has no icons."""
    typed = {}
    for comment in sorted(comments, key=lambda comment: comment.time):
        if comment.time <= now and not comment.author.is_bot and _BARE_VOTE.search(comment.html):
            found = _BARE_VOTE.match(read_speech(comment.html).text.strip())
            if found and (player := voter(comment.author)):
                typed[player] = found[0].upper()
    return typed


def _votes(effective: dict[str, _Ballot], author: str | None, emperor: str) -> dict[str, str]:
    """How each player votes. The first word is what counts, and a note in brackets says why."""
    votes = {author: f"{FOR} (by default)"} if author else {}
    votes |= {player: ballot.vote for player, ballot in effective.items()}
    lead = votes.get(emperor, DEFERENTIAL).split()[0]
    deferred = f"{lead} ({DEFERENTIAL})" if lead in (FOR, AGAINST) else DEFERENTIAL
    return {player: deferred if vote == DEFERENTIAL else vote for player, vote in votes.items()}


def _is_carried(phrase: str, evcs: Collection[_Ballot], rules: VoteRules, tie_carries: bool) -> bool:
    whole_words = re.compile(rf"(?<!\w){re.escape(fold(phrase))}(?!\w)")
    containing = sum(whole_words.search(" ".join(lower(evc.words).split())) is not None for evc in evcs)
    needed = len(evcs) * _exactly(rules.rider_share)
    return containing > needed or (tie_carries and containing == needed > 0)


def _exactly(share: float) -> Fraction:
    """The fraction that a setting stands for: 0.6666667 of 3 players is 2, and 0.57 of 100 is 57."""
    return Fraction(share).limit_denominator(1000)
