"""The blog as the page shows it. All of it is plain text, whatever markup it was written in."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from bot.engine.hooks import describe_event
from bot.engine.state import when
from bot.game.view import WATCH
from bot.inbox.threads import marker_in
from bot.ledger.notice import Notice
from bot.reports.tallies import tally_of
from bot.web.playground.playthrough import Playthrough
from parsers.blog.messages import VOTABLE, Comment, Post
from parsers.blog.speech import read_speech


@dataclass
class ShownMessage:
    id: str
    author: str
    time: datetime
    text: str
    is_notice: bool = False
    is_new: bool = False
    verdict: str = ""
    icons: tuple[str, ...] = ()
    remarks: list[str] = field(default_factory=list)  # the playground's, which no blog would show


@dataclass
class ShownThread:
    number: int
    title: str
    messages: list[ShownMessage]
    takes_votes: bool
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
        takes_votes = thread.post.category in VOTABLE
        messages, place = [(_message(thread.post, number), number)], 0
        for comment in thread.comments:
            if notice := notices.get(marker_in(comment) or ""):
                messages.append((_notice(game, comment, notice, notice.marker in new), 0))
            elif not comment.author.is_bot:
                messages.append((_message(comment, steps[key, place]), steps[key, place]))
                place += 1
        for message, step in messages:
            if step:
                verdict, expected = sandbox.verdict(step), sandbox.steps[step - 1].verdict
                if verdict == "ignored" and not takes_votes and sandbox.item_key(step) not in answered:
                    message.remarks.append("Ignored: the bot counts no move here.")
                if expected not in (None, verdict):
                    message.remarks.append(f"The case expects this to be {expected}, but it is {verdict}.")
        standing = _standing(game, thread.post)
        shown.append(ShownThread(number, thread.post.title, [each for each, _ in messages], takes_votes, standing))
    return shown


def _message(message: Post | Comment, step: int) -> ShownMessage:
    speech = read_speech(message.html)
    shown = ShownMessage(f"step-{step}", message.author.name, message.time, speech.text, icons=speech.icons)
    if "".join(speech.text.split()) != "".join(speech.everything.split()):
        shown.text = speech.everything
        shown.remarks.append(f"Without quotations and struck-out text, the bot reads: {speech.text or 'nothing'}")
    return shown


def _notice(game: Playthrough, comment: Comment, notice: Notice, is_new: bool) -> ShownMessage:
    text = notice.text + " " + notice.marker.replace(" ", "\N{NO-BREAK SPACE}")
    text = text.removeprefix(f"{notice.verdict.capitalize()}: ")  # the page shows it as a badge
    return ShownMessage(notice_id(notice.marker), comment.author.name, comment.time, text, True, is_new, notice.verdict)


def _standing(game: Playthrough, post: Post) -> list[str]:
    view = game.view
    if post.category in VOTABLE and view.config.game.uses("votes"):
        return tally_of(view, post).describe()
    if post.id in view.deadlines:
        return [f"This {describe_event(view.state(), post.id)[0]} is open until {when(view.deadlines[post.id])}."]
    if post.category not in VOTABLE and not game.is_watched(post):
        return [f"This post went {WATCH.days} days with no comment, so moves made here no longer count."]
    return []
