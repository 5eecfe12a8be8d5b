"""Numbers, flags, lists and counts as players type them in a cell. All of it works on visible text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from parsers.names import fold, straighten

MAX_DIGITS = 28  # what Decimal adds without rounding

_BLANKS = frozenset(("", "-", "none", "n/a", "(none)"))
_YES = frozenset(("yes", "y", "true", "✓", "✔", "☑", "✅", "🗸"))
_NO = frozenset(("no", "n", "false", "✗", "✘", "☐", "❌"))
_WHOLE = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,8}|[0-9]{1,27})"
_NUMBER = re.compile(rf"[-+]?(?:{_WHOLE}(?:\.[0-9]+)?|\.[0-9]+)")
# The comma of 1,000 is matched as part of its number, so that it separates nothing.
_LIST_MARK = re.compile(rf"(?<![\w.])(?=[0-9]{{1,3}},[0-9]){_WHOLE}(?![0-9])|[,;\n()\[\]]")
_COUNT = rf"(?P<count>[-−]?{_WHOLE})"
_COUNT_STYLES = tuple(
    re.compile(style, re.I)
    for style in (
        rf"{_COUNT}(?: ?[x×] | ?×| )(?P<name>.+)",
        rf"(?P<name>.+?) ?\([x×]?{_COUNT}\)",
        rf"(?P<name>.+?)(?: x| ?×| ?:(?<![0-9]:(?=[0-9]))) ?{_COUNT}",  # 10:00 is a time
    )
)
_DOUBTFUL_COUNT = re.compile(r"^[-+−]?[0-9][0-9.,/]*+(?: |$)|(?:: ?|\(| x)[-+−]?[0-9][0-9.,/]*+\)?$", re.I)
# In lower case only, since "Two Handed Sword" is a name.
_VAGUE_COUNT = re.compile(
    r"\?|(?:lots|some|many|several|plenty|a few|two|three|four|five|six|seven|eight|nine|ten)(?: |$)"
)
_UNSEPARATED = re.compile(r"[0-9]+ \D+ [0-9]+ [^\W\d][^()]*")  # "3 Wood and 2 Stone"


def is_blank(text: str) -> bool:
    return fold(text) in _BLANKS


def read_number(text: str) -> Decimal | None:
    """The number, or None for a blank. `1,5`, `1e3` and `5 or 6` are refused."""
    if is_blank(text):
        return None
    plain = straighten(text).strip()
    if sum(map(str.isdigit, plain)) > MAX_DIGITS:
        raise ValueError(f"{_quoted(text)} has too many digits")
    if not _NUMBER.fullmatch(plain) or "--" in text:
        raise ValueError(f"{_quoted(text)} is not a number")
    return Decimal(plain.replace(",", ""))


def write_number(value: Decimal | int, like: str = "", places: int = 0) -> str:
    """`value` with the signs, commas and decimals of `like`, and at least `places` decimals. It is never rounded."""
    number = Decimal(value or 0)
    if not number.is_finite() or abs(number.adjusted()) >= MAX_DIGITS:
        raise ValueError("the number has too many digits")
    like = like.strip() if _NUMBER.fullmatch(straighten(like).strip()) else ""
    places = max(places, len(like.partition(".")[2]), len(f"{number:f}".partition(".")[2].rstrip("0")))
    text = format(number, f"{'+' if like[:1] == '+' and number else ''}{',' if ',' in like else ''}.{places}f")
    return text.replace("-", "−") if like[:1] == "−" else text


def read_flag(text: str) -> bool:
    word = fold(text).rstrip("\ufe0f")  # the mark that makes a tick an emoji
    if word not in _YES and word not in _NO and word not in _BLANKS:
        raise ValueError(f"{_quoted(text)} is neither yes nor no")
    return word in _YES


def read_list(text: str, known: Iterable[str] = ()) -> list[str]:
    """The items in order, with repeats. A `known` name stays whole even if it holds a comma."""
    spans = _item_spans(text)
    wholes = {parts for name in known if ("," in name or ";" in name) and (parts := _parts(name))}
    lengths = sorted({len(parts) for parts in wholes}, reverse=True)
    parts = _parts(text) if wholes else ()
    items, at = [], 0
    while at < len(spans):
        length = next((n for n in lengths if at + n <= len(spans) and parts[at : at + n] in wholes), 1)
        items.append(text[spans[at][0] : spans[at + length - 1][1]].strip())
        at += length
    return [item for item in items if not is_blank(item)]


def write_list(items: Iterable[str], like: str = "") -> str:
    ends = [end for _, end in _item_spans(like.strip())[:-1]]
    marks = {like.strip()[end] for end in ends}
    separator = "\n" if "\n" in marks else "; " if ";" in marks else ", "
    return separator.join(items) or (like if is_blank(like) else "-")


def read_item(item: str) -> tuple[str, int]:
    """The name and count of one item of a list, such as "Farm x2"."""
    style = _count_style(item)
    return (style["name"], int(straighten(style["count"]).replace(",", ""))) if style else (item, 1)


def read_counts(text: str) -> dict[str, int]:
    """How many there are of each name, under its first spelling."""
    counts: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for item in read_list(text):
        name, count = read_item(item)
        if _UNSEPARATED.fullmatch(item):
            raise ValueError(f"{_quoted(item)} needs a comma between its amounts")
        if name == item and (_DOUBTFUL_COUNT.search(item) or _VAGUE_COUNT.match(item)):
            raise ValueError(f"{_quoted(item)} is not a whole number and a name")
        name = spellings.setdefault(fold(name), name)
        counts[name] = counts.get(name, 0) + count
    return counts


def write_counts(counts: Mapping[str, int], like: str = "") -> str:
    """`counts` without zeros, in the order, spelling and style of `like`; new names go last."""
    typed: dict[str, tuple[str, re.Match[str] | None]] = {}
    for item in read_list(like):
        style = _count_style(item)
        typed.setdefault(fold(style["name"] if style else item), (style["name"] if style else item, style))
    usual = next((style for _, style in typed.values() if style), None)
    ones_are_bare = any(style is None for _, style in typed.values())
    order = {name: place for place, name in enumerate(typed)}
    items = []
    for name in sorted(filter(counts.get, counts), key=lambda name: order.get(fold(name), len(order))):
        spelling, style = typed.get(fold(name), (name, None))
        if counts[name] == 1 and ones_are_bare and not style and not _count_style(spelling):
            items.append(spelling)
        else:
            items.append(_restyled(style or usual, spelling, counts[name]))
    return write_list(items, like)


def same_value(a: str, b: str) -> bool:
    """Whether two cells mean the same, however they are spelt or ordered."""
    return a == b or _meaning(a) == _meaning(b)


def _meaning(text: str) -> object:
    try:
        number = read_number(text)
    except ValueError:
        pass
    else:
        return {} if number is None else number
    try:
        return {fold(name): count for name, count in read_counts(text).items() if count}
    except ValueError:
        return Counter(map(fold, read_list(text)))


def _item_spans(text: str) -> list[tuple[int, int]]:
    cuts: list[int] = []
    open_brackets: list[int] = []
    for mark in _LIST_MARK.finditer(text):
        if mark[0] in "([":
            open_brackets.append(len(cuts))
        elif mark[0] in ")]":
            # Only a bracket that closes protects its commas.
            del cuts[open_brackets.pop() if open_brackets else len(cuts) :]
        elif mark[0] in ",;\n":
            cuts.append(mark.start())
    return list(zip((0, *(cut + 1 for cut in cuts)), (*cuts, len(text)), strict=True))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(fold(text[start:end]) for start, end in _item_spans(text))


def _count_style(item: str) -> re.Match[str] | None:
    item = " ".join(item.split())
    return next(filter(None, (style.fullmatch(item) for style in _COUNT_STYLES)), None)


def _restyled(style: re.Match[str] | None, name: str, count: int) -> str:
    """A name and count in the style of another item, if that reads back rightly."""
    if style:
        item = style.string
        for group in sorted(("name", "count"), key=style.start, reverse=True):
            item = item[: style.start(group)] + (name if group == "name" else str(count)) + item[style.end(group) :]
        if (again := _count_style(item)) and again["name"] == name:
            return item
    return f"{count} {name}"


def _quoted(text: str) -> str:
    return f'"{text if len(text) <= 40 else text[:40] + "…"}"'
