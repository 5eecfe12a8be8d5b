"""The doctor's checks of the blog. They never comment."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bot.config.model import Config
from bot.cycle.context import WATCH
from bot.engine.state import when
from bot.setup.checklist import Checklist, listed
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.protocols import Missing, SiteError, Survey, Thread
from bot.sites.wordpress.adapter import FLOOD_WAIT, WordPress
from parsers.blog.messages import Author, Comment, Post
from parsers.blog.speech import read_speech

_NEVER = datetime(2999, 1, 1, tzinfo=UTC)  # a survey from then reads the least that it can
_LOOK_BACK = (WATCH, timedelta(days=90), timedelta(days=1000))
_MOST_THREADS = 5
_MOST_PLAYERS = 100


@dataclass
class BlogSeen:
    skew: timedelta  # of its clock from this machine's
    roster: list[Author] = field(default_factory=list)
    authors: list[Author] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)  # newest first


def check_reading(out: Checklist, config: Config, blog: BlogNomic | WordPress) -> BlogSeen:
    """Raises SiteError if not even the list of posts can be read."""
    asked = datetime.now(UTC)
    survey = blog.survey(_NEVER, {})
    seen = BlogSeen(survey.horizon - asked, list(survey.roster or ()))
    for span in _LOOK_BACK:
        survey = survey if survey.posts else blog.survey(survey.horizon - span, {})
    seen.posts = list(reversed(survey.posts))
    seen.authors = [post.author for post in seen.posts]
    if not seen.posts:
        out.warn(f"{config.blog.url} has no post to try the bot on.", "Make a post, and comment on it.")
    with out.attempt():
        _check_threads(out, blog, survey, seen)
    if isinstance(blog, BlogNomic):
        _check_layout(out, blog, seen)
    elif config.blog.selectors:
        out.warn("WordPress is read through its API, so [blog.selectors] has no effect.", "Take it out.")
    for post in config.game.standing:
        with out.attempt():
            try:
                thread = blog.thread(post)
            except Missing:
                if number := isinstance(blog, WordPress) and blog.post_named(post):
                    out.fail(f'WordPress knows "{post}" by its number.', f"Give {number} in `standing`, under [game].")
                else:
                    out.fail(f'The blog has no post "{post}".', "Correct `standing` under [game].")
            else:
                out.ok(f'Standing post: "{thread.post.title}".')
                _check_whole(out, thread)
    return seen


def check_commenting(out: Checklist, config: Config, blog: BlogNomic | WordPress, seen: BlogSeen) -> None:
    """The bot has logged in."""
    recent = [post for post in seen.posts[:_MOST_THREADS] if post.id not in config.game.standing]
    is_wordpress = isinstance(blog, WordPress)
    fix = (
        "Open its comments."
        if is_wordpress
        else (f"Ask the blog's admin to let the bot comment. If it can in a browser, {_set_selector('comment_field')}")
    )
    for post in config.game.standing:
        with suppress(Missing):
            if not blog.takes_comments(post):
                out.fail(f'The bot cannot comment on the standing post "{post}".', fix)
    if open_post := next((post for post in recent if blog.takes_comments(post.id)), None):
        out.ok(f'"{open_post.title}" is open to the bot\'s comments.')
    elif recent:
        out.fail(f'The bot cannot comment on "{recent[0].title}", or on any recent post.', fix)
    if isinstance(blog, WordPress):
        if blog.is_moderator():
            out.ok("Its comments skip moderation and flood control.")
        else:
            out.warn(
                f"The bot's comments may be held for moderation, and flood control allows one in {FLOOD_WAIT} s.",
                f"Under Users in WordPress, give {config.blog.user} the role Editor.",
            )


def _set_selector(*keys: str) -> str:
    return f"set {' or '.join(f'`{key}`' for key in keys)} under [blog.selectors]; docs/sites.md explains each."


def _selector_fix(*keys: str) -> str:
    """The same, as a sentence of its own."""
    return "S" + _set_selector(*keys)[1:]


def _check_threads(out: Checklist, blog: BlogNomic | WordPress, survey: Survey, seen: BlogSeen) -> None:
    if not seen.posts:
        return
    busy = sorted(seen.posts[1:], key=lambda post: not survey.activity.get(post.id))
    threads = [blog.thread(post.id) for post in [seen.posts[0], *busy[: _MOST_THREADS - 1]]]
    post = threads[0].post
    out.ok(f'Latest post: "{post.title}"{f" ({post.status})" if post.status else ""}, {_as_read(post)}')
    comments = [(comment, thread.post) for thread in threads for comment in thread.comments]
    seen.authors += [comment.author for comment, _ in comments]
    if comments:
        comment, post = max(comments, key=lambda pair: pair[0].time)
        out.ok(f'Latest comment: on "{post.title}", {_as_read(comment)}')
    elif any(thread.activity for thread in threads):
        out.fail("The posts count their comments, but the bot finds none of them.", _selector_fix("comment"))
        return
    else:
        fix = (
            "Comment on one."
            if isinstance(blog, WordPress)
            else f"Comment on one. If that is done, {_set_selector('comment')}"
        )
        out.warn("No recent post has a comment to try the bot on.", fix)
    for thread in threads:
        _check_whole(out, thread)
    if isinstance(blog, WordPress):
        return
    if comments and not any(survey.activity.values()):
        out.fail(
            "The front page gives no comment counts, so new comments would be noticed late.",
            _selector_fix("comment_count"),
        )
    if comments and not any(comment.author.id for comment, _ in comments):
        out.fail(
            "Every comment reads as a guest's, and guests cannot play.", _selector_fix("comment_author", "member_link")
        )
    if any(comment.time > survey.horizon + timedelta(minutes=5) for comment, _ in comments):
        out.fail(
            "A comment is dated in the future.", f"See that visitors are shown UTC, or {_set_selector('date_order')}"
        )


def _check_whole(out: Checklist, thread: Thread) -> None:
    if not thread.complete:
        out.warn(
            f'The bot sees only {len(thread.comments)} of the {thread.activity} comments on "{thread.post.title}".',
            f"Carry on in a new post. If the rest are on further pages, {_set_selector('next_page')}",
        )


def _check_layout(out: Checklist, blog: BlogNomic, seen: BlogSeen) -> None:
    if seen.roster:
        out.ok(f"Roster of {len(seen.roster)}: {listed([each.name for each in seen.roster], most=_MOST_PLAYERS)}.")
    else:
        out.warn(
            "The front page shows no roster. The tracker's players stand in for it, and no rows are added or idled.",
            _selector_fix("roster", "member_link"),
        )
    if not seen.posts:
        return
    if not any(post.author.id for post in seen.posts):
        out.fail("Every post reads as a guest's, and guests cannot play.", _selector_fix("member_link"))
    closed = [post for post in seen.posts if post.status not in (None, "open")]
    if closed and not any(post.resolved for post in closed):
        out.warn(f'The bot cannot tell when "{closed[0].title}" was resolved.', _selector_fix("admin_stamp"))
    newest = seen.posts[0]
    try:
        is_archived = newest.id in blog.archived(newest.time)
    except SiteError:
        is_archived = False
    if is_archived:
        out.ok(f"The archive for {newest.time:%B %Y} lists that month's posts.")
    else:
        out.warn(
            "The month's archive cannot be read. The bot needs it to catch up after a pause.",
            _selector_fix("month_path"),
        )


def _as_read(message: Post | Comment) -> str:
    author = message.author
    who = f"{author.name} (account #{author.id})" if author.id else f"{author.name or 'nobody'} (a guest)"
    words = textwrap.shorten(read_speech(message.html).text, 100, placeholder="...")
    return f"by {who}, {when(message.time)}:\n{words or '(no words of their own)'}"
