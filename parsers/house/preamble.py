"""What is taken out of a cell, or evened out, before it is parsed."""

import re

from parsers.names import fold

_TIMES = r"(?:(?:up to|at most|only) )?(?:once|twice|\w+ times)"
_NOT_YET = r"(?:(?:if|provided|and) )?(?:they|i|you) (?:have not|haven't) (?:already )?done (?:so|this) "
_LIMITS = (
    r"as an? ((?:daily|weekly)(?: communal)?|communal (?:daily|weekly)) action",
    rf"({_TIMES} (?:per|a|each|every) (?:\d+ )?(?:day|week|hour|minute|game|dynasty)s?)",
    rf"{_NOT_YET}(?:in|within|during) the (?:past|last|previous|preceding) (?P<span>\d+ \w+)",
    rf"{_NOT_YET}(?P<period>today|this week)",
    r"(once per [\w ]{1,80})(?=,)",
    r"[\w ]{1,80} is an? (?:((?:daily|weekly)(?: communal)?) )?(?:atomic )?action with the following steps(?=:)",
)
_EITHER_NUMBER = re.compile(r'"[^"\n]*"|\b([^\W\d]{3,})(?:\(s\)| or \1s\b)')
_HOW_OFTEN = re.compile(rf'(?i)"[^"\n]*"|,? *\b(?:{"|".join(_LIMITS)})\b[,:]?')


def split_limits(text: str) -> tuple[list[str], str]:
    """The limits in a sentence such as "As a daily action, ...", and the rest of it."""
    limits = []

    def take_out(found: re.Match[str]) -> str:
        if not found.lastindex:
            return found[0] if found[0].startswith('"') else " "
        if found["period"]:
            limits.append("once a day" if fold(found["period"]) == "today" else "once a week")
        else:
            limits.append(f"once every {found['span']}" if found["span"] else found[found.lastindex])
        return " "

    return limits, _HOW_OFTEN.sub(take_out, text).strip()


def with_plain_plurals(text: str) -> str:
    """For "the player(s)" and "the player or players"."""
    return _EITHER_NUMBER.sub(lambda found: f"{found[1]}s" if found[1] else found[0], text)
