"""Names that the game does not know."""

from collections.abc import Iterable
from typing import NoReturn

from rapidfuzz.distance import OSA

from bot.house.layout import Field
from bot.house.resolve.scope import Scope
from bot.house.tree import Expr
from bot.house.values import same
from parsers.house.keywords import KEYWORDS
from parsers.house.syntax import Mistake, slip_for
from parsers.names import did_you_mean, excerpt, fold, nearest

SLOT_LIKE = ("target", "victim", "recipient", "opponent")


def _known_names(scope: Scope) -> list[str]:
    return [*scope.world.headers, *(each.text for each in scope.bound.values()), *scope.world.things.values()]


def unknown(scope: Scope, name: str, what: str, advice: str = "") -> NoReturn:
    known = [*_known_names(scope), *scope.world.nouns, *(term.name for term in scope.world.terms)]
    is_known = fold(name) in map(fold, known)
    hint = "" if is_known else did_you_mean(name, known, 70)
    for word in [] if hint or is_known else name.split():
        if word not in known and (hint := did_you_mean(word, known, 70)):
            name = word
            break
    raise Mistake(f"{excerpt(name)} is not {what}.{hint or advice}")


def is_quoted(expr: Expr) -> bool:
    return expr.text[:1] in "\"'"


def check_spelling(scope: Scope, expr: Expr, field: Field | None = None) -> None:
    """A bare name that the game does not know may be new; but one that is very like a known name is a slip."""
    name = expr.literal
    if name and field and field.options and not any(same(name, option) for option in field.options):
        hint = did_you_mean(name, field.options) or f" It may be {', '.join(field.options)}."
        raise Mistake(f"{field.name} cannot be {excerpt(name)}.{hint}")
    if not name or fold(name) in scope.world.things or is_quoted(expr):
        return
    if name in SLOT_LIKE:
        raise Mistake(f"The phrase has no slot {{{name}}}. Add it; or, for the word itself, use quotation marks.")
    known = _known_names(scope)
    like = nearest(name, known, 82) or _one_slip_from(name, field.things if field else known)
    is_numbered = like and any(len(word) < 3 or word.isdigit() for word in set(name.split()) ^ set(like.split()))
    if like and not is_numbered and scope.context.checks_spelling:
        advice = f"Did you mean {like}? If not, put it in quotation marks."
        raise Mistake(f"{excerpt(name)} is nowhere on the tracker. {advice}")
    like = like or nearest(name, (field and field.things) or list(scope.world.things.values()), 0)
    hint = f" The nearest name is {like}." if like else ""
    scope.warn(f"The game has never seen {excerpt(name)}.{hint} If it is right, quotation marks will say so.")


def check_no_stray_word(scope: Scope, name: str) -> None:
    """In "Cave immediatly" a name that the game knows is followed by a word that nobody knows."""
    words, known = name.split(), {*scope.world.things, *map(fold, _known_names(scope))}
    for count in range(len(words) - 1, 0, -1):
        start, stray = " ".join(words[:count]), words[count]
        if fold(start) in known and stray.islower():
            hint = slip_for(stray, (key[0] for key in KEYWORDS if len(key) == 1), 80)
            advice = f" If {excerpt(name)} is all one name, put it in quotation marks."
            raise Mistake(f"{excerpt(stray)}, after {start}, is not a word that the bot knows.{hint or advice}")


def _one_slip_from(name: str, known: Iterable[str]) -> str | None:
    """In a short name, one wrong letter is too great a share for `nearest`."""
    alike = (each for each in known if fold(each)[:1] == fold(name)[:1] and OSA.distance(fold(each), fold(name)) == 1)
    return next(alike, None) if len(name) > 3 else None
