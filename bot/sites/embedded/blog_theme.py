"""The HTML of the embedded blog, in the markup that BlogNomic is believed to use."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from html import escape

from parsers.blog.messages import PROPOSAL, Author, Comment, Post

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_TEASER_LENGTH = 200
COMMENTS_HEADING = '<h2 id="comments">Comments</h2>\n'


def page(content: str, roster: Sequence[Author] | None, account: str) -> str:
    players = "" if roster is None else f'<p id="PlayerList">{", ".join(map(_member, roster))}</p>\n'
    return _document(
        f'<div id="header"><h1>TestNomic</h1></div>\n<div id="main2">\n{content}</div>\n'
        f'<div id="sidebar2">\n{players}{account}\n</div>'
    )


def message(text: str) -> str:
    return _document(f'<div id="content"><ul><li>{escape(text)}</li></ul></div>')


def post(shown: Post, comment_count: int, offset: timedelta, linked: bool) -> str:
    classes = ["post-title", *(["proposal"] if shown.category == PROPOSAL else [])]
    if shown.status:
        classes.append("open" if shown.status == "open" else shown.status.capitalize())
    title = f'<a href="/archive/{shown.id}">{escape(shown.title)}</a>' if linked else escape(shown.title)
    note = ""
    if shown.resolved:
        stamp = f"Adminned at {_long_time(shown.resolved + offset)} UTC"
        note = f"<div><div><p>Marked {shown.status}.</p>\n<p>{stamp}</p></div></div>"
    posted = _long_time(shown.time.replace(second=0) + offset)
    return (
        f'<div class="post">\n<h3 class="{" ".join(classes)}">{title}</h3>\n<div>{note}<div>{shown.html}</div>\n'
        f'<p class="post-footer"><em>posted by {_member(shown.author)} at {posted}  UTC</em>\n'
        f'<a title="Comments" href="/archive/{shown.id}#comments">Comments ({comment_count})</a></p></div>\n</div>\n'
    )


def teaser(shown: Post, comment_count: int) -> str:
    """A sticky post on the front page: cut off anywhere, and with no footer."""
    title = f'<h3 class="post-title"><a href="/archive/{shown.id}">{escape(shown.title)}</a></h3>'
    return f'<div class="post">\n{title}\n<p>({comment_count} comments)</p>\n{shown.html[:_TEASER_LENGTH]}…\n</div>\n'


def comment(shown: Comment, offset: timedelta, month_first: bool) -> str:
    time = (shown.time + offset).strftime(f"{'%m-%d' if month_first else '%d-%m'}-%Y %H:%M:%S")
    return (
        f'<div class="comment">\n<h3>{_member(shown.author)}: <span>they/them</span></h3>\n'
        f'<p>{time} UTC</p>\n<div class="commentbody">{shown.html}</div>\n</div>\n'
    )


def login_form(token: str) -> str:
    return (
        f'<form method="post" action="/">{_hidden(ACT="9", XID=token)}\n<input name="username" />'
        '<input type="password" name="password" /><input type="submit" value="Log in" /></form>'
    )


def comment_form(slug: str, token: str) -> str:
    hidden = _hidden(ACT="4", RET=f"/archive/{slug}", XID=token, entry_id=slug)
    return (
        f'<form id="comment_form" method="post" action="/"><div class="hiddenFields">{hidden}</div>\n'
        '<textarea name="comment"></textarea><input type="checkbox" name="notify_me" value="yes" checked="checked" />\n'
        '<input type="submit" name="submit" value="Submit" /><input type="submit" name="preview" value="Preview" />'
        "</form>\n"
    )


def _document(body: str) -> str:
    return f"<!DOCTYPE html>\n<html><head><title>TestNomic</title></head><body>\n{body}\n</body></html>\n"


def _hidden(**values: str) -> str:
    return "".join(f'<input type="hidden" name="{name}" value="{value}" />' for name, value in values.items())


def _member(author: Author) -> str:
    return escape(author.name) if author.id is None else f'<a href="/member/{author.id}">{escape(author.name)}</a>'


def _long_time(time: datetime) -> str:
    return f"{time:%d} {_MONTHS[time.month - 1]}  {time:%Y %H:%M:%S}"
