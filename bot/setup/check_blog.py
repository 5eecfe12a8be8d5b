"""The doctor's checks of the blog. They never comment."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bot.config.model import Config
from bot.engine.state import when
from bot.game.view import WATCH
from bot.setup.checklist import Checklist
from bot.sites.blog_kind import BlogKind
from bot.sites.protocols import Missing, Survey, Thread
from parsers.blog.messages import Author, Comment, Post
from parsers.blog.speech import read_speech
from parsers.names import fold

_NEVER = datetime(2999, 1, 1, tzinfo=UTC)  # a survey from then reads the least that it can
_LOOK_BACK = (WATCH, timedelta(days=90), timedelta(days=1000))
_MOST_THREADS = 5


@dataclass
class BlogSeen:
    skew: timedelta  # of its clock from this machine's
    roster: list[Author] = field(default_factory=list)
    authors: list[Author] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)  # newest first


def check_reading(out: Checklist, config: Config, blog: BlogKind) -> BlogSeen:
    """Raises SiteError if not even the list of posts can be read."""
    asked = datetime.now(UTC)
    survey = blog.adapter.survey(_NEVER, {})
    seen = BlogSeen(survey.horizon - asked, list(survey.roster or ()))
    for span in _LOOK_BACK:
        survey = survey if survey.posts else blog.adapter.survey(survey.horizon - span, {})
    seen.posts = list(reversed(survey.posts))
    comments: list[Comment] = []
    if seen.posts:
        with out.attempt():
            comments = _check_threads(out, blog, survey)
    else:
        out.warn(f"{config.blog.url} has no post to try the bot on.", "Make a post, and comment on it.")
    seen.authors = [post.author for post in seen.posts] + [comment.author for comment in comments]
    for name in () if seen.roster else _officers_names(config):
        with out.attempt():
            seen.authors += blog.adapter.members(name)
    blog.check_reading(out, survey, comments)
    for post in config.game.standing:
        with out.attempt():
            _check_standing_post(out, blog, post)
    return seen


def _officers_names(config: Config) -> list[str]:
    """The Emperor's and the admins', with their other names: a poll looks for an account under each."""
    officers = [config.game.emperor, *config.game.admins]
    mapped = [name for name, player in config.names.items() if fold(player) in map(fold, officers)]
    return officers + [name for name in mapped if not name.startswith("#")]


def check_commenting(out: Checklist, config: Config, blog: BlogKind, seen: BlogSeen) -> None:
    """The bot has logged in."""
    recent = [post for post in seen.posts[:_MOST_THREADS] if post.id not in config.game.standing]
    for post in config.game.standing:
        with suppress(Missing):
            if not blog.takes_comments(post):
                out.fail(f'The bot cannot comment on the standing post "{post}".', blog.fix_closed_post)
    if open_post := next((post for post in recent if blog.takes_comments(post.id)), None):
        out.ok(f'"{open_post.title}" is open to the bot\'s comments.')
    elif recent:
        out.fail(f'The bot cannot comment on "{recent[0].title}", or on any recent post.', blog.fix_closed_post)
    blog.check_account(out)


def _check_standing_post(out: Checklist, blog: BlogKind, post: str) -> None:
    try:
        thread = blog.adapter.thread(post)
    except Missing:
        if number := blog.id_of(post):
            out.fail(f'The blog knows "{post}" by its number.', f"Give {number} in `standing`, under [game].")
        else:
            out.fail(f'The blog has no post "{post}".', "Correct `standing` under [game].")
        return
    out.ok(f'Standing post: "{thread.post.title}".')
    _check_whole(out, blog, thread)


def _check_threads(out: Checklist, blog: BlogKind, survey: Survey) -> list[Comment]:
    """Read the newest post and a few that have comments, and return those."""
    newest, *older = reversed(survey.posts)
    busy = sorted(older, key=lambda post: not survey.activity.get(post.id))
    threads = [blog.adapter.thread(post.id) for post in [newest, *busy[: _MOST_THREADS - 1]]]
    post = threads[0].post
    out.ok(f'Latest post: "{post.title}"{f" ({post.status})" if post.status else ""}, {_as_read(post)}')
    comments = [(comment, thread.post) for thread in threads for comment in thread.comments]
    if comments:
        comment, post = max(comments, key=lambda pair: pair[0].time)
        out.ok(f'Latest comment: on "{post.title}", {_as_read(comment)}')
    elif any(thread.activity for thread in threads):
        out.fail("The posts count their comments, but the bot finds none of them.", blog.fix_unread_comments)
        return []
    else:
        out.warn("No recent post has a comment to try the bot on.", blog.fix_no_comments)
    for thread in threads:
        _check_whole(out, blog, thread)
    return [comment for comment, _ in comments]


def _check_whole(out: Checklist, blog: BlogKind, thread: Thread) -> None:
    if not thread.complete:
        out.warn(
            f'The bot sees only {len(thread.comments)} of the {thread.activity} comments on "{thread.post.title}".',
            blog.fix_cut_thread,
        )


def _as_read(message: Post | Comment) -> str:
    author = message.author
    who = f"{author.name} (account #{author.id})" if author.id else f"{author.name or 'nobody'} (a guest)"
    words = textwrap.shorten(read_speech(message.html).text, 100, placeholder="...")
    return f"by {who}, {when(message.time)}:\n{words or '(no words of their own)'}"
