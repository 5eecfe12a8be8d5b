"""What the status says of rules that run by themselves, and of Ruleset sections that have no rule."""

from collections.abc import Sequence

from bot.engine.hidden import VICTORS
from bot.engine.state import when
from bot.game.agenda import ALARMS
from bot.game.view import GameView
from bot.reports.wording import quoted
from parsers.names import listed


def automatic_reports(view: GameView) -> list[str]:
    """Each victory, and when each timed rule is next due."""
    lines = [f"{player} has achieved victory." for player in view.ledger.cells.rows(VICTORS)]
    due = [(alarm.due, alarm) for alarm in view.facts.get(ALARMS) or [] if alarm.due and not alarm.is_secret]
    soonest: dict[str, str] = {}
    for time, alarm in sorted(due, key=lambda pair: pair[0]):
        whose = f" for {alarm.row}" if alarm.row and view.ledger.thread(alarm.row) is None else ""
        soonest.setdefault(alarm.rule, f"The rule {quoted(alarm.title)} is next due{whose} at {when(time)}.")
    return [*lines, *soonest.values()]


def describe_uncovered(titles: Sequence[str], bot: str) -> str:
    named = listed([quoted(title) for title in titles])
    what, it = ("section", "it") if len(titles) == 1 else ("sections", "one")
    return (
        f"No rule of the bot's covers the Ruleset's {what} {named}. The Emperor can name {it} in the Rule column "
        f"of a house rule or, if it needs none, comment {quoted(f'{bot}: accept {titles[0]}')}."
    )
