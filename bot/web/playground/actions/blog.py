"""Writing on the blog."""

import html

from bot.errors import UsageError
from bot.replay.case import Step
from bot.service.examples import Example
from bot.web.playground.drafts import Form
from bot.web.playground.examples import PROPOSAL_PREFIX, examples_for
from bot.web.playground.visit import Visit
from bot.web.playground.votes import VOTES


def act_as(visit: Visit, form: Form) -> None:
    visit.focus = "actor"
    visit.actor = visit.one_of_the_cast(form.get("actor"))
    visit.drafts.boxes.pop("teller", None)


def write_on(visit: Visit, form: Form) -> None:
    visit.focus = "text"
    visit.thread = visit.thread_named(form.get("place", ""))
    if visit.thread is None:
        visit.focus = "title"


def use_example(visit: Visit, form: Form) -> None:
    """It takes the place of the last example, but of nothing that the user typed."""
    visit.focus, boxes = "text", visit.drafts.boxes
    examples = examples_for(visit.game, visit.actor, visit.thread)
    example = next((each for each in examples if each.text == form.get("example")), None)
    if example is None:
        raise UsageError("That example no longer suits the game. Choose another.")
    if example.is_private:
        visit.focus = "order"
    else:
        visit.thread = next((number for number, post in visit.game.threads.items() if post == example.post), None)
        boxes["title"] = _title_for(example, boxes.get("title", ""), visit.example)
    typed = boxes.get(visit.focus, "").removesuffix(visit.example.text).rstrip()
    boxes[visit.focus] = f"{typed}\n{example.text}" if typed else example.text
    visit.example = example


def _title_for(example: Example, typed: str, last: Example) -> str:
    if typed.strip() in ("", last.title):
        return example.title
    lacks_prefix = example.title.startswith(PROPOSAL_PREFIX) and not typed.lower().startswith("proposal:")
    return PROPOSAL_PREFIX + typed if lacks_prefix else typed


def say(visit: Visit, form: Form) -> None:
    visit.focus, boxes = "text", visit.drafts.boxes
    by = visit.one_of_the_cast(form.get("by", visit.actor))
    visit.thread = visit.thread_named(form.get("thread", "0"))
    icon = f'<img alt="{form["vote"]}">' if form.get("vote") in VOTES else ""
    words = html.escape(boxes.get("text", "").strip(), quote=False).replace("\n", "<br>")
    text = f"{words} {icon}".strip()  # the last icon is the one that counts
    if visit.thread is not None:
        if not text:
            raise UsageError("Write a comment first, or choose an example.")
        visit.play(Step(by=by, on=visit.thread or None, text=text))
    elif title := " ".join(boxes.get("title", "").split()):
        visit.play(Step(by=by, post=title, text=text))
        visit.thread, boxes["title"] = len(visit.game.sandbox.steps), ""
    else:
        visit.focus = "title"
        raise UsageError("A post needs a title.")
    boxes["text"], visit.example = "", Example("", None)
    if not visit.game.new_notices:
        visit.focus = f"step-{len(visit.game.sandbox.steps)}"


def resolve(visit: Visit, form: Form) -> None:
    """The Emperor marks a votable matter enacted or failed."""
    number, _, status = form.get("resolution", "").partition(" ")
    thread = visit.thread_named(number)
    if not thread or status not in ("enacted", "failed"):
        raise UsageError("A votable matter can be marked enacted or failed.")
    visit.focus = f"step-{thread}"
    visit.play(Step.model_validate({"by": visit.game.loaded.case.emperor, "on": thread, "status": status}))
