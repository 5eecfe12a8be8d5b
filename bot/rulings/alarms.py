"""Working out when each timed rule is next due, and passing it to the rules when it is."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from bot.engine.news import News
from bot.engine.snapshots import Snapshot
from bot.engine.state import when
from bot.engine.timers import Timer
from bot.engine.triggers import Happening, Heard, Moments, Trigger, Watch
from bot.engine.watchdog import RULE_ERRORS, describe_error
from bot.game.agenda import ALARMS, Alarm, Task, schedule_of
from bot.polling.poll import Poll
from bot.rulings.happenings import add_task
from parsers.house.schedules import SHORTEST, OneTime

_REMEMBERED = 10  # times that have passed; an undo may bring one back into a cell


def plan(poll: Poll) -> None:
    """Bring the alarms into step with the rules and the tracker, as of the timeline's instant."""
    stored = poll.facts.get(ALARMS) or []
    timed = [trigger for trigger in poll.rulebook.rules.triggers if trigger.is_timed]
    alarms: list[Alarm] = []
    for trigger in timed:
        known = {
            each.row: each for each in stored if (each.rule, each.schedule) == (trigger.name, schedule_of(trigger))
        }
        alarms += _alarms_of(poll, trigger, known)
    if alarms != stored:
        poll.facts.put(ALARMS, alarms)
        poll.forget_derived()


def _alarms_of(poll: Poll, trigger: Trigger, known: dict[str, Alarm]) -> Iterator[Alarm]:
    occasion = trigger.occasion
    assert not isinstance(occasion, Watch | Heard)
    fresh = Alarm(
        trigger.name, "", trigger.title, schedule_of(trigger), poll.now, not isinstance(occasion, OneTime | Moments)
    )
    if not isinstance(occasion, Moments):
        alarm = known.get("", fresh)
        if not known and isinstance(occasion, OneTime):
            _report_if_past(poll, trigger, occasion.at)
        yield replace(
            alarm, title=trigger.title, due=occasion.next_after(max([alarm.since, *alarm.passed]), alarm.since)
        )
        return
    times, is_secret = _read_times(poll, trigger, occasion)
    if not times:  # the alarms are kept, to be due again once the tracker is mended
        yield from (replace(alarm, due=None) for alarm in known.values() or [fresh])
        return
    for row, time in times.items():
        alarm = known.get(row) or replace(fresh, row=row)
        if not known and not row and time and not is_secret:
            _report_if_past(poll, trigger, time)
        is_due = time is not None and time > alarm.since and time not in alarm.passed
        if time and is_due and time != alarm.due and time <= poll.now and _has_just_undone(poll):
            alarm, is_due = _past(alarm, time), False
            if not is_secret:
                poll.report(f'An undo has made the rule "{trigger.title}" due at {when(time)}, so it has not run.')
        yield replace(alarm, title=trigger.title, due=time if is_due else None, is_secret=is_secret)


def _has_just_undone(poll: Poll) -> bool:
    """An undo sets nothing off."""
    return any(entry.kind == "undo" and entry.time == poll.now for entry in poll.ledger.recent_entries(1))


def _past(alarm: Alarm, time: datetime) -> Alarm:
    return replace(alarm, passed=[*alarm.passed, time][-_REMEMBERED:], due=None)


def _read_times(poll: Poll, trigger: Trigger, moments: Moments) -> tuple[dict[str, datetime | None] | None, bool]:
    """By row, unless they cannot be read; and whether they are secret."""
    try:
        reading = Snapshot(poll.state()).read(
            trigger.pack, lambda game: {row: time and time.astimezone(UTC) for row, time in moments.read(game).items()}
        )
    except RULE_ERRORS as error:
        fault = describe_error(trigger.pack, error, secret=True)
    else:
        if not reading.fault:
            return reading.value, reading.is_secret
        fault = reading.fault
    poll.report(f'The bot cannot tell when the rule "{trigger.title}" is due. {fault}')
    return None, False


def _report_if_past(poll: Poll, trigger: Trigger, time: datetime) -> None:
    if time <= poll.now:
        poll.report(
            f'The rule "{trigger.title}" was due at {when(time)}, before it came into force, so it has not run.'
        )


def ring(poll: Poll, timer: Timer) -> None:
    """A rule's time has come. In a Hiatus, one that repeats is skipped."""
    alarms = []
    for alarm in poll.facts.get(ALARMS) or []:
        if alarm.due and alarm.timer == timer:
            # A rule that sets its own next time gets no more often than any schedule.
            not_before = None if alarm.repeats else poll.now + SHORTEST
            alarms.append(replace(_past(alarm, alarm.due), not_before=not_before))
        else:
            alarms.append(alarm)
    poll.facts.put(ALARMS, alarms)
    poll.forget_derived()
    if not (timer.repeats and poll.in_hiatus(timer.due)):
        add_task(poll, Task(timer.key, timer.title, Happening((News("due", timer.row, (timer.rule,)),)), timer.rule))
