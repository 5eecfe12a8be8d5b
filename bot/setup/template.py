"""The text of a new config."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import tomli_w

from bot.setup.addresses import FoundBlog
from bot.setup.fitting import Fit

_TRIAL = timedelta(days=3)  # how far back the suggested `since` reaches


@dataclass(frozen=True)
class Answers:
    blog: FoundBlog
    api: str
    tracker: str
    emperor: str
    blog_user: str
    wiki_user: str
    fits: Sequence[Fit]

    @property
    def packs(self) -> list[str]:
        return [*(fit.pack for fit in self.fits), "house", "votes"]


def assignment(key: str, value: str) -> str:
    """One line of TOML, whatever characters the key and the value hold."""
    return tomli_w.dumps({key: value}).strip()


def config_text(answers: Answers, now: datetime, ledger: str) -> str:
    packs = ", ".join(f'"{name}"' for name in answers.packs)
    return f"""\
# nomicbot's config. `nomicbot doctor` checks it, and docs/config.md explains every key.
# A line that begins with # is a comment: take out the # to switch a setting on.

[game]
{assignment("emperor", answers.emperor)}
{assignment("tracker", answers.tracker)}
# "house" plays the actions on the wiki page House Rules, and "votes" counts votes on proposals.
packs = [{packs}]
# In "advise" mode the bot replies to moves, and leaves the tracker to the players. In "referee" mode it edits it too.
mode = "advise"

# The bot rules only on what is posted after its first real run, so until then a dry run has nothing to show.
# To see what it would have made of recent moves, switch on the next line and use `nomicbot run --dry-run`.
# since = {now - _TRIAL:%Y-%m-%d}T00:00:00Z
# Switch it off again before the first real run, or the bot will really reply to all those old moves.

# Others who may give the bot orders and amend its rules, as the Emperor does.
# admins = ["One name", "Another"]
# A post is watched until 7 days after its last comment. Give the address of any that should be watched for good.
# The first also gets the bot's announcements: what a rule has done by itself, and edits that break a rule.
# standing = []

[blog]
kind = "{answers.blog.kind}"
{assignment("url", answers.blog.url)}
# The bot's own account, which a dry run does without. Its password goes in the variable NOMICBOT_BLOG_PASSWORD.
{assignment("user", answers.blog_user)}

[wiki]
{assignment("api", answers.api)}
# The name from Special:BotPasswords, such as "RefBot@referee". Its password goes in NOMICBOT_WIKI_PASSWORD.
{assignment("user", answers.wiki_user)}

[bot]
# The bot's memory of this dynasty, beside this file. Back it up, and keep it private.
{assignment("ledger", ledger)}
# How the admins of the blog and the wiki can reach you. Some wiki hosts turn away a bot that does not say.
# contact = "you@example.org"

[upkeep]
# Find the moves behind each hand edit of the tracker, and report those that break the rules.
explain_edits = true

[names]
# A blog or wiki name on the left, and that player's name in the tracker on the right, where they differ.

[terms]
# A pack's word on the left, and your game's on the right. It changes in headers, phrases and notices.
{"".join(_terms(answers.fits))}
[columns]
# A pack's word on the left, and your tracker's header on the right. Only the header changes.
{"".join(_columns(answers.fits))}"""


def _terms(fits: Sequence[Fit]) -> list[str]:
    terms = {ours: theirs for fit in fits for ours, theirs in fit.terms.items()}
    return [f"{assignment(ours, theirs)}\n" for ours, theirs in terms.items()]


def _columns(fits: Sequence[Fit]) -> list[str]:
    lines = {}
    for fit in fits:
        for ours, theirs in fit.columns.items():
            lines[ours] = assignment(ours, theirs) + ("  # a guess: check it\n" if ours in fit.guessed else "\n")
        for need in fit.unmet:
            blank = assignment(need.ours, "")
            lines.setdefault(need.ours, f"# {blank}  # {fit.pack} needs this, and it was not found\n")
    return list(lines.values())
