"""Which argument of a template is the value that it shows. Templates are never expanded."""

import re
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.hints import Hints, template_name
from parsers.wiki.mask import TEMPLATE, mask, mask_inline
from parsers.wiki.text import visible

_HUES = (
    "amber aqua aquamarine azure beige black blue bronze brown chocolate coral crimson cyan firebrick fuchsia gold "
    "goldenrod gray green grey indigo ivory khaki lavender lime magenta maroon navy olive orange orchid peru pink plum "
    "purple red salmon sienna silver tan teal tomato turquoise violet wheat white yellow"
)
_SHADES = "cornflower dark deep dim dodger forest hot light lime medium midnight pale royal saddle sea sky slate steel"
# The patterns are compiled on use, which a page without templates never comes to.
_STYLE = (
    rf"(?:{'|'.join(_SHADES.split())}){{0,2}}(?:{'|'.join(_HUES.split())})|#[0-9a-fA-F]{{3,8}}|rgba?\(.*\)"
    r"|[0-9.x]+(?:px|em|pt)|left|right|cent(?:er|re)|bold|italic|small|large|transparent"
)
_STYLE_NAME = r".*colou?r|bg|fg|background|border|style|class|size|width|height|align|icon|image|link"
_VALUE_NAMES = frozenset(("value", "val", "amount", "count", "number", "n", "name", "item", "text", "label"))
_COLOURING = r"(?:font ?|text ?|bg ?)?colou?r(?:ed)?(?: ?(?:text|box))?"
_GLOSSING = frozenset(("abbr", "tooltip", "hover"))  # the second argument explains the first
# These show something else than their argument, or nothing.
_OPAQUE = r".*:.*|s|del|strike.*|struck|hid(?:e|den).*|void|ref.*|efn|note|anchor|.*icon|ima?ge?|[^a-z]*"


class Argument(NamedTuple):
    """`name` is folded, or a number from 1. `start:end` is its wikitext within the template's, without padding."""

    name: str
    text: str
    start: int
    end: int


def value_of(template: str, hints: Hints, label: str = "") -> Argument | None:
    """The argument that a template shows, if all the others are plainly its style or the cell's own `label`."""
    name, arguments = _read(template)
    if declared := dict(hints.arguments).get(name):
        return next((each for each in arguments if each.name == declared), None)
    if re.fullmatch(_OPAQUE, name):
        return None
    left = [each for each in arguments if not re.fullmatch(_STYLE_NAME, each.name)]
    left = left[:1] if name in _GLOSSING else left
    if len(left) > 1 and label and fold(left[0].text).rstrip(":") == fold(label):
        left = left[1:]
    left = _without_styles(name, left)
    is_plain = len(left) == 1 and (left[0].name.isdecimal() or left[0].name in (*_VALUE_NAMES, fold(label)))
    return left[0] if is_plain else None


def labelled_value(template: str, hints: Hints) -> tuple[str, Argument] | None:
    """The label and value of a template that stands alone, as in {{badge|Turn|4|green}} or {{Turn|4}}."""
    name, arguments = _read(template)
    positional = [each for each in arguments if each.name.isdecimal()]
    if name in dict(hints.arguments):
        value = value_of(template, hints)
        others = (each.text for each in arguments if each != value and not re.fullmatch(_STYLE, each.text))
        return value and (next(filter(_has_letters, others), name.capitalize()), value)
    if re.fullmatch(_OPAQUE, name) or name in _GLOSSING or not positional:
        return None
    named = {each.name: each for each in arguments}
    first, *rest = positional
    if first.text.isdecimal() and all(_is_style(each.text) for each in rest):
        return name.capitalize(), first
    if not rest and "value" in named:
        rest = [named["value"]]
    is_pair = bool(rest) and _has_letters(first.text) and all(_is_style(each.text) for each in rest[1:])
    if not is_pair or re.fullmatch(_COLOURING, name) or (len(rest) == 1 and re.fullmatch(_STYLE, rest[0].text)):
        return None
    return first.text, rest[0]


def _read(template: str) -> tuple[str, list[Argument]]:
    """The folded name and the arguments; none of a template that holds another."""
    masked = mask_inline(mask(template[2:-2]))
    name, *parts = masked.split("|")
    arguments: dict[str, Argument] = {}
    at, position = 2 + len(name) + 1, 0
    for part in () if TEMPLATE in masked or template[2] == "{" else parts:
        key, equals, _ = part.partition("=")
        position += not equals
        start, end = at + (len(key) + 1 if equals else 0), at + len(part)
        typed = template[start:end]
        start += len(typed) - len(typed.lstrip())
        key = fold(key) if equals else str(position)
        arguments[key] = Argument(key, visible(typed, inline=True), start, start + len(typed.strip()))
        at = end + 1
    return template_name(name), list(arguments.values())


def _without_styles(template: str, arguments: list[Argument]) -> list[Argument]:
    """A colour may be the value, as Gold is in {{tag|Gold|yellow}}, so where it stands matters."""
    if re.fullmatch(_COLOURING, template) and all(_is_style(each.text) for each in arguments[:-1]):
        return arguments[-1:]
    rest = [each for each in arguments[1:] if each.text and not _is_style(each.text)]
    starts_with_style = bool(rest) and re.fullmatch(_STYLE, arguments[0].text)
    return rest if starts_with_style else arguments[:1] + rest


def _is_style(text: str) -> bool:
    return not text or bool(re.fullmatch(_STYLE, text.lower().replace(" ", "")))


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
