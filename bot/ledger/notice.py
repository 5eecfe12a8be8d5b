"""A comment that the bot owes or has sent. It is stored, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.engine.audience import PUBLIC, Audience

NoticeStage = Literal[
    "waiting",
    "seen",
    "unseen",  # sent, but never seen on the blog
    "dropped",  # never sent: a reminder that came too late, or one notice too many
    "joined",  # sent as part of a later notice that answers the same message
    "private",  # kept for its audience, and never sent to the blog
]


def marker_of(ref: str, number: int = 1) -> str:
    """What ends a ruling's first notice, or a later one."""
    return f"[ref {ref}]" if number == 1 else f"[ref {ref}/{number}]"


@dataclass(slots=True)
class Notice:
    ref: str
    number: int  # among the notices with this ref, from 1
    post: str
    text: str
    time: datetime
    cause: str = ""  # the key of the item that led to it
    stage: NoticeStage = "waiting"
    sends: int = 0  # begun, whether or not they reached the blog
    answers: int = 0  # sends that the blog took or refused
    retry_at: datetime | None = None
    expires: datetime | None = None  # for a reminder
    audience: Audience = PUBLIC
    verdict: str = ""  # if it announces one

    @property
    def marker(self) -> str:
        return marker_of(self.ref, self.number)

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.marker}"
