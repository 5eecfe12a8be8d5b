"""What the rules that run by themselves have yet to do. It is stored, so an idle poll compiles no rule to know it."""

from dataclasses import dataclass, field
from datetime import datetime

from bot.engine.ruling import Change
from bot.engine.timers import Timer
from bot.engine.triggers import Happening, Moments, Trigger
from bot.game.rulebook import Rulebook
from bot.game.services import Services
from bot.ledger.facts import Fact, WorkingFacts


@dataclass(frozen=True, slots=True)
class TaskEdit:
    """The hand edit behind a task."""

    revision: int
    player: str
    unexplained: tuple[Change, ...]  # the changes that no move accounts for, and so may be a rule's results


@dataclass(frozen=True, slots=True)
class Task:
    """A happening that the rules have yet to hear of."""

    key: str  # from which the reference of its ruling derives
    title: str
    happening: Happening
    rule: str = ""  # the trigger whose time has come, if that is what happened
    edit: TaskEdit | None = None


@dataclass(slots=True)
class Alarm:
    """One timed rule, for one row."""

    rule: str
    row: str
    title: str
    schedule: str  # as last planned; a change starts it afresh
    since: datetime  # nothing is due before the rule, or the row, was there
    repeats: bool
    is_secret: bool = False
    passed: list[datetime] = field(default_factory=list)  # the last few times that were due
    due: datetime | None = None
    not_before: datetime | None = None

    @property
    def timer(self) -> Timer | None:
        if self.due is None:
            return None
        key = f"rule|{self.rule}|{self.row}|{self.due.isoformat()}"
        due = max(self.due, self.not_before or self.due)
        return Timer(key, due, f'the rule "{self.title}"', rule=self.rule, row=self.row, repeats=self.repeats)


TASKS = Fact("tasks", list[Task])  # the next first
HELD_TASKS = Fact("held tasks", list[Task])
ALARMS = Fact("alarms", list[Alarm])


def schedule_of(trigger: Trigger) -> str:
    return "" if isinstance(trigger.occasion, Moments) else str(trigger.occasion)


def scheduled_timers(facts: WorkingFacts) -> list[Timer]:
    return [timer for alarm in facts.get(ALARMS) or [] if (timer := alarm.timer)]


def has_tasks(facts: WorkingFacts, rulebook: Rulebook, services: Services) -> bool:
    """Whether a happening is waiting, or there may be a timed rule that is not planned yet."""
    timed = [trigger for pack in services.packs.python for trigger in pack.triggers if trigger.is_timed]
    planned = {(alarm.rule, alarm.schedule) for alarm in facts.get(ALARMS) or []} if timed else set()
    is_unplanned = any((trigger.name, schedule_of(trigger)) not in planned for trigger in timed)
    return is_unplanned or bool(facts.get(TASKS)) or rulebook.may_have_changed
