"""Letting time pass, and going back and forth among the steps."""

from datetime import timedelta

from bot.config.files import read_duration
from bot.errors import UsageError
from bot.replay.case import Step
from bot.web.playground.clock import destinations, spelt_duration
from bot.web.playground.drafts import Form
from bot.web.playground.step_names import step_name
from bot.web.playground.visit import Visit


def wait(visit: Visit, form: Form) -> None:
    visit.focus = "span"
    _pass(visit, _span(form.get("span", "")))
    visit.drafts.boxes["span"] = ""


def skip(visit: Visit, form: Form) -> None:
    """Wait for one of the spans on offer."""
    span = _span(form.get("skip", ""))
    visit.focus = f"skip-{form['skip']}"
    _pass(visit, span)


def reach(visit: Visit, form: Form) -> None:
    visit.focus = "span"
    time = destinations(visit.game.view).get(form.get("destination", ""))
    if time is None:
        raise UsageError("That no longer lies ahead.")
    _pass(visit, time - visit.game.sandbox.clock.now)


def _span(typed: str) -> timedelta:
    try:
        return read_duration(typed)
    except ValueError:
        raise UsageError("Give a number and a unit, such as 90m, 24h, 2d or 1w, and under a hundred years.") from None


def _pass(visit: Visit, span: timedelta) -> None:
    visit.play(Step(wait=span), f"The clock moved on by {spelt_duration(span)}.")


def take_back(visit: Visit, form: Form) -> None:
    _refuse_if_behind(visit, form)
    step = visit.game.take_back()
    visit.settle()
    visit.focus = "take-back" if visit.game.last_step else "put-back"
    visit.note = f"Taken back: {step_name(step)}."


def put_back(visit: Visit, form: Form) -> None:
    _refuse_if_behind(visit, form)
    step = visit.game.put_back()
    visit.settle()
    visit.focus = "put-back" if visit.game.taken_back else "take-back"
    visit.note = f"Put back: {step_name(step)}."


def _refuse_if_behind(visit: Visit, form: Form) -> None:
    if form.get("version") != visit.game.version:
        raise UsageError("Play has gone on since that page was shown, so nothing was done. This is how it stands.")
