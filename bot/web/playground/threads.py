"""The blog as the page shows it. All of it is plain text, whatever markup it was written in."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from bot.engine.hooks import describe_event
from bot.engine.state import when
from bot.game.view import WATCH
from bot.inbox.threads import marker_in
from bot.ledger.notice import Notice
from bot.polling.poll import Poll
from bot.reports.tallies import tally_of
from bot.rulings.comment_commands import commands_in
from bot.web.playground.playthrough import Playthrough
from bot.web.playground.votes import ShownIcon, shown_icons, why_uncounted
from parsers.blog.messages import VOTABLE, Comment, Post
from parsers.blog.speech import VoicedText, read_passages


@dataclass
class ShownMessage:
    id: str
    author: str
    time: datetime
    passages: list[VoicedText]
    is_notice: bool = False
    is_new: bool = False
    verdict: str = ""
    icons: list[ShownIcon] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # the playground's, which no blog would show


@dataclass
class ShownThread:
    number: int
    title: str
    messages: list[ShownMessage]
    takes_votes: bool
    status: str | None  # of a votable matter
    standing: list[str]  # how its Event or its vote stands


def notice_id(marker: str) -> str:
    return re.sub(r"\W+", "-", marker).strip("-")


def shown_threads(game: Playthrough) -> list[ShownThread]:
    sandbox, shown = game.sandbox, []
    steps = {place: number for number, place in sandbox.places.items()}
    notices, new = {notice.marker: notice for notice in sandbox.notices()}, set(game.new_notices)
    answered = {notice.cause for notice in notices.values()}
    for number, key in game.threads.items():
        thread = sandbox.blog.thread(key)
        post, takes_votes = thread.post, thread.post.category in VOTABLE
        icons = shown_icons(game.view, post, [post, *(each for each in thread.comments if not each.author.is_bot)])
        messages, place = [(_message(post, number, icons[0]), number)], 0
        for comment in thread.comments:
            if notice := notices.get(marker_in(comment) or ""):
                messages.append((_notice(comment, notice, notice.marker in new), 0))
            elif not comment.author.is_bot:
                messages.append((_message(comment, steps[key, place], icons[place + 1]), steps[key, place]))
                place += 1
        for message, step in messages:
            if step:
                message.remarks = _remarks(game, step, is_heeded=takes_votes or sandbox.item_key(step) in answered)
        standing = _standing(game, post)
        shown.append(
            ShownThread(number, post.title, [each for each, _ in messages], takes_votes, post.status, standing)
        )
    return shown


def _message(message: Post | Comment, step: int, icons: list[ShownIcon]) -> ShownMessage:
    return ShownMessage(f"step-{step}", message.author.name, message.time, read_passages(message.html), icons=icons)


def _notice(comment: Comment, notice: Notice, is_new: bool) -> ShownMessage:
    text = notice.text + " " + notice.marker.replace(" ", "\N{NO-BREAK SPACE}")
    words = [VoicedText("own", text.removeprefix(f"{notice.verdict.capitalize()}: "))]  # the verdict is a badge
    return ShownMessage(
        notice_id(notice.marker), comment.author.name, comment.time, words, True, is_new, notice.verdict
    )


def _remarks(game: Playthrough, step: int, *, is_heeded: bool) -> list[str]:
    verdict, expected, remarks = game.sandbox.verdict(step), game.sandbox.steps[step - 1].verdict, []
    if verdict == "ignored" and not is_heeded and not _has_commands(game, step):
        remarks.append("Ignored: the bot counts no move here.")
    if expected not in (None, verdict):
        remarks.append(f"The case expects this to be {expected}, but it is {verdict}.")
    return remarks


def _has_commands(game: Playthrough, step: int) -> bool:
    """An override on its ruling's own thread gets no reply of its own, but it is obeyed."""
    item = game.view.ledger.item(game.sandbox.item_key(step) or "")
    return item is not None and bool(commands_in(Poll(game.sandbox.services), item))


def _standing(game: Playthrough, post: Post) -> list[str]:
    view = game.view
    if post.category in VOTABLE:
        return [why] if (why := why_uncounted(view, post)) else tally_of(view, post).describe()
    if post.id in view.deadlines:
        kind, deadline = describe_event(view.state(), post.id)[0], view.deadlines[post.id]
        if view.retired:
            return [f"The dynasty is over, so this {kind} will not end."]
        delay = ", or the end of the Hiatus if that is later" if view.in_hiatus(max(deadline, view.now)) else ""
        return [f"This {kind} is open until {when(deadline)}{delay}."]
    if not game.is_watched(post):
        return [f"This post went {WATCH.days} days with no comment, so moves made here no longer count."]
    return []
