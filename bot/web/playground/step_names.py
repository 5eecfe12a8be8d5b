"""A step in a few words, which give away no secret."""

from bot.replay.case import TRACKER, Step
from bot.reports.wording import quoted
from bot.web.playground.clock import spelt_duration
from parsers.blog.speech import read_speech

_MAX_WORDS = 12


def step_name(step: Step) -> str:
    if step.by is None:
        return f"a wait of {spelt_duration(step.wait)}"
    return f"{step.by}'s {_deed(step)}"


def _deed(step: Step) -> str:
    if step.post is not None:
        return f"post {_in_brief(step.post)}"
    if step.text is not None:
        speech = read_speech(step.text)
        return f"comment {_in_brief(speech.everything)}" if speech.everything or not speech.icons else "vote"
    if step.is_resolution:
        return f"marking of a post as {step.status}"
    if step.set is not None:
        return f"edit of {', '.join(_cell_names(step.set))}"
    if step.replace is not None:
        return f"edit of {step.page or TRACKER}"
    return "private value" if step.private is not None else "private order"


def _cell_names(cells: dict[str, object]) -> list[str]:
    names = []
    for row, value in cells.items():
        names += [f"{row}'s {column}" for column in value] if isinstance(value, dict) else [row]
    return names


def _in_brief(text: str) -> str:
    words = text.split()
    return quoted(" ".join(words[:_MAX_WORDS]) + ("..." if len(words) > _MAX_WORDS else ""))
