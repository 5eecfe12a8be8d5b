"""Private orders, and what the bot tells players in private."""

from datetime import datetime
from typing import NamedTuple

from bot.engine.audience import Audience, only
from bot.replay.sandbox import BOT, Sandbox


class PrivateMessage(NamedTuple):
    time: datetime
    author: str
    recipient: str
    text: str


def private_messages(sandbox: Sandbox, audience: Audience) -> list[PrivateMessage]:
    """Those that the audience may see, oldest first."""
    messages, time = [], sandbox.case.begins
    for step in sandbox.steps:
        time += step.wait
        if step.by and step.privately is not None and audience.may_see(only(step.by)):
            messages.append(PrivateMessage(time, step.by, BOT, step.privately))
    for notice in sandbox.services.ledger.notices("private"):
        if audience.may_see(notice.audience):
            messages.append(PrivateMessage(notice.time, BOT, notice.audience.player, notice.text))
    return sorted(messages, key=lambda message: message.time)
