"""The times ahead at which the bot has something to do."""

from datetime import datetime, timedelta

from bot.game.agenda import ALARMS
from bot.game.hiatus import FOREVER
from bot.game.view import GameView


def next_stop(view: GameView) -> datetime:
    """The next reminder, deadline or timed rule; FOREVER if there is none."""
    times = [deadline - view.config.game.reminder for deadline in view.deadlines.values()]
    times += [firing[0]] if (firing := view.next_timer()) else []
    return min((time for time in times if time > view.now), default=FOREVER)


def destinations(view: GameView) -> dict[str, datetime]:
    """Those that the clock offers to go to, by name."""
    if view.retired:
        return {}
    rules = [alarm.timer.due for alarm in view.facts.get(ALARMS) or [] if alarm.timer and not alarm.is_secret]
    found = {}
    for name, times in {"the deadline": list(view.deadlines.values()), "the next timed rule": rules}.items():
        firings = [view.play_resumes(max(time, view.now)) for time in times]
        if ahead := [time for time in firings if view.now < time < FOREVER]:
            found[name] = min(ahead)
    return found


def spelt_duration(span: timedelta) -> str:
    minutes, seconds = divmod(span.seconds, 60)
    parts = {"d": span.days, "h": minutes // 60, "m": minutes % 60}
    words = [f"{count}{unit}" for unit, count in parts.items() if count]
    if seconds or span.microseconds or not words:
        words.append(f"{seconds}.{span.microseconds:06}s" if span.microseconds else f"{seconds}s")
    return " ".join(words)
