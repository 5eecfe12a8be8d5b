"""What a player says to the Emperor or the bot alone."""

from bot.errors import UsageError
from bot.replay.case import Step
from bot.web.playground.drafts import Form
from bot.web.playground.visit import Visit
from parsers.tracker.values import is_blank


def give_order(visit: Visit, form: Form) -> None:
    visit.focus, words = "order", form.get("order", "").strip()
    if not words:
        raise UsageError("Write an order first, or choose an example.")
    visit.play(Step(by=visit.one_of_the_cast(form.get("by")), privately=words))
    visit.drafts.boxes["order"] = ""
    visit.focus = "private-messages"


def tell(visit: Visit, form: Form) -> None:
    visit.focus = "secret"
    by, column, value = visit.one_of_the_cast(form.get("teller")), form.get("column", ""), form.get("secret", "")
    done = f"{by}'s {column} is cleared." if is_blank(value) else f"The Emperor knows {by}'s {column}."
    visit.play(Step(by=by, private={column: value}), done)
    visit.drafts.boxes["secret"] = ""
