"""Numbers, flags, lists and counts as players type them in a cell. All of it works on visible text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise, tee

from parsers.names import fold, straighten
from parsers.tracker.symbols import MARK, SYMBOL, bare, run_in
from parsers.wiki.caching import cached_if_short

Knows = Callable[[str], bool]  # whether the game knows a name
Span = tuple[int, int]

MAX_DIGITS = 28  # what Decimal adds without rounding
MAX_RUN = 200  # a greater count is written as a number beside its sign

_BLANKS = frozenset(("", "-", "none", "n/a", "(none)"))
_YES = frozenset(("yes", "y", "true", "✓", "✔", "☑", "✅", "🗸"))
_NO = frozenset(("no", "n", "false", "✗", "✘", "☐", "❌"))
_WHOLE = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,8}|[0-9]{1,27})"
_NUMBER = re.compile(rf"[-+]?(?:{_WHOLE}(?:\.[0-9]+)?|\.[0-9]+)")
# Only before an item: by itself, or in a row of them, it is a mark.
BULLET = r"(?<![•·])(?<![•·] )(?:•|(?<!\S)·(?= ))(?= ?[^\s•·,;)])"
# The comma of 1,000 is matched as part of its number, so that it separates nothing.
_LIST_MARK = re.compile(rf"(?<![\w.])(?=[0-9]{{1,3}},[0-9]){_WHOLE}(?![0-9])|[,;\n()\[\]]|{BULLET}")
_COUNT = rf"(?P<count>[-−]?{_WHOLE})"
_MARKS = f"(?: ?{MARK})*+"
# Compiled on use: the classes of signs are slow to compile, and an idle poll reads no counts.
_COUNT_STYLES = (
    rf"{_MARKS} ?{_COUNT}(?: ?[x×] | ?×| |x?(?={SYMBOL.pattern}))(?P<name>.+)",
    rf"(?P<name>.+?) ?\([x×]?{_COUNT}\){_MARKS}",
    rf"(?P<name>.+?)(?: x| ?×| ?:(?<![0-9]:(?=[0-9]))) ?{_COUNT}{_MARKS}",  # 10:00 is a time
    rf"(?P<name>{SYMBOL.pattern})[x ]?{_COUNT}",
)
_JOINER = re.compile(r"\([^()]*+\)|(?P<joiner> (?:and|&) | ?/ ?)")  # none within brackets
_MAY_JOIN = re.compile(r"\band\b|[&/]")
_FIRST_BULLET = re.compile(f"{BULLET} ?")
_MAY_PART = re.compile("[,;•·]")
_AND = re.compile(r"\band\b|&")
_DOUBTFUL_COUNT = re.compile(r"^[-+−]?[0-9][0-9.,/]*+(?: |$)|(?:: ?|\(| x)[-+−]?[0-9][0-9.,/]*+\)?$", re.I)
# In lower case only, since "Two Handed Sword" is a name.
_VAGUE_COUNT = re.compile(
    r"\?|(?:lots|some|many|several|plenty|a few|two|three|four|five|six|seven|eight|nine|ten)(?: |$)"
)
_UNSEPARATED = re.compile(r"[0-9]+ \D+ [0-9]+ [^\W\d][^()]*")  # "3 Wood and 2 Stone"


def is_blank(text: str) -> bool:
    return fold(text) in _BLANKS


@cached_if_short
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
    word = fold(bare(text)).rstrip("\ufe0f")  # the mark that makes a tick an emoji
    if word not in _YES and word not in _NO and word not in _BLANKS:
        raise ValueError(f"{_quoted(text)} is neither yes nor no")
    return word in _YES


def knows_none(name: str) -> bool:
    return False


def read_list(text: str, known: Iterable[str] = (), knows: Knows = knows_none) -> list[str]:
    """The items in order, with repeats. A `known` name stays whole even if it holds a comma.

    "And" and slashes part only names that the game `knows`.
    """
    return [text[start:end] for start, end in _items(text, known, knows)]


def write_list(items: Iterable[str], like: str = "", knows: Knows = knows_none, others: Iterable[str] = ()) -> str:
    """The items, parted as they were in `like`. If that does not show how, the `others` in its column do."""
    items = list(items)
    if not items:
        return like if is_blank(like) else "-"
    first_bullet = found[0] if (found := _FIRST_BULLET.match(like)) else ""
    if len(items) == 1:
        return first_bullet + items[0]
    spans = _items(like, items, knows)
    gaps = _gaps(like, spans)
    usual = gaps or ([f"\n{first_bullet}"] if first_bullet else [])
    usual = usual or next(filter(None, (_gaps(text, _items(text, (), knows)) for text in others)), [])
    typed = [(like[start:end], gap) for (start, end), gap in zip(spans, [None, *gaps], strict=False)]
    kept = _kept_gaps(items, typed)
    text = first_bullet + items[0]
    for place, (previous, item) in enumerate(pairwise(items), 1):
        gap, is_last = kept[place], place == len(items) - 1
        are_signs = bool(run_in(previous) and run_in(item))
        if gap is None and is_last and gaps and _AND.search(gaps[-1]):
            gap = gaps[-1]
        if gap is None or (_AND.search(gap) and not is_last) or (not gap.strip(" ") and not are_signs):
            gap = _new_gap(usual, are_signs)
        text += gap + item
    if read_list(text, items, knows) == items:
        return text
    return _new_gap([gap for gap in usual if "/" not in gap], are_signs=False).join(items)


def may_join(text: str) -> bool:
    """Any other text reads the same whatever names the game knows."""
    return _MAY_JOIN.search(text) is not None


@cached_if_short
def has_joiner(item: str) -> bool:
    return len(_joined(item)) > 1


def joins_counts(item: str) -> bool:
    """Whether the item is like "3 Wood and 2 Stone" or "Wood x3 and Stone"."""
    first, *rest = (_count_style(item[start:end]) for start, end in _joined(item))
    if not rest or not _AND.search(item):
        return bool(_UNSEPARATED.fullmatch(item))
    ends_with_count = first is not None and first.start("count") > first.start("name")
    return ends_with_count or any(style and (first or style.start("count") == 0) for style in rest)


@cached_if_short
def read_item(item: str) -> tuple[str, int]:
    """The name and count of one item of a list, such as "Farm x2"."""
    style = _count_style(item)
    return (style["name"], int(straighten(style["count"]).replace(",", ""))) if style else (item, 1)


def read_counts(text: str, knows: Knows = knows_none) -> dict[str, int]:
    """How many there are of each name, under its first spelling."""
    return _counts(text, knows) if _MAY_JOIN.search(text) else dict(_plain_counts(text))


@cached_if_short
def _plain_counts(text: str) -> Mapping[str, int]:
    return _counts(text, knows_none)


def _counts(text: str, knows: Knows) -> dict[str, int]:
    counts: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for item in read_list(text, knows=knows):
        name, count = read_item(item)
        if joins_counts(item) or (name != item and len(read_list(name, knows=knows)) > 1 and has_joiner(name)):
            raise ValueError(f"{_quoted(item)} needs a comma between its amounts")
        if name == item and (_DOUBTFUL_COUNT.search(item) or _VAGUE_COUNT.match(item)):
            raise ValueError(f"{_quoted(item)} is not a whole number and a name")
        name = spellings.setdefault(fold(name), name)
        counts[name] = counts.get(name, 0) + count
    return counts


def write_counts(
    counts: Mapping[str, int], like: str = "", knows: Knows = knows_none, others: Iterable[str] = ()
) -> str:
    """`counts` in the order, spelling and style of `like`, or else of the `others` in its column. New names go last.

    An item whose count stays is left as it was typed, and one that falls to 0 goes.
    """
    old = read_list(like, knows=knows)
    wanted = {fold(name): count for name, count in counts.items()}
    had: Counter[str] = Counter()
    for name, count in map(read_item, old):
        had[fold(name)] += count
    models, others = tee(others)
    model = like if _shows_counting(like) else next(filter(_shows_counting, models), like)
    items: list[str] = []
    done: set[str] = set()
    for item in old:
        name = read_item(item)[0]
        if wanted.get(key := fold(name), 0) == had[key]:
            items.append(item)
        elif key not in done:
            items += _counted(name, wanted.get(key, 0), _count_style(item), model)
        done.add(key)
    for name, count in counts.items():
        items += [] if fold(name) in done else _counted(name, count, None, model)
    return write_list(items, like, knows, others)


@cached_if_short
def _shows_counting(text: str) -> bool:
    items = read_list(text)
    return any(map(_count_style, items)) or any(run_in(one) and one == other for one, other in pairwise(items))


def _counted(name: str, count: int, style: re.Match[str] | None, model: str) -> list[str]:
    """The items for so many of a thing, in its own style or else in that of the cell `model`."""
    styles = [_count_style(item) for item in read_list(model)]
    if style or not count:
        return [_restyled(style, name, count)] if count else []
    has_bare_ones = None in styles and not _count_style(name)
    is_run = bool(run_in(name)) and not any(styles) and 0 < count <= MAX_RUN
    if has_bare_ones and (count == 1 or is_run):
        return [name] * count
    return [_restyled(next(filter(None, styles), None), name, count, keeps_marks=False)]


def same_value(a: str, b: str) -> bool:
    """Whether two cells mean the same, however they are spelt or ordered."""
    return a == b or _meaning(a) == _meaning(b)


@cached_if_short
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


def _items(text: str, known: Iterable[str], knows: Knows) -> Sequence[Span]:
    """Where each item is, without its padding."""
    wholes = {parts for name in known if _MAY_PART.search(name) and (parts := _parts(name))}
    return _find_items(text, wholes, knows) if wholes or _MAY_JOIN.search(text) else _plain_items(text)


@cached_if_short
def _plain_items(text: str) -> Sequence[Span]:
    return _find_items(text, set(), knows_none)


def _find_items(text: str, wholes: set[tuple[str, ...]], knows: Knows) -> list[Span]:
    """`wholes` are the parts of each name that has commas."""
    spans = _item_spans(text)
    lengths = sorted({len(parts) for parts in wholes}, reverse=True)
    parts = _parts(text) if wholes else ()
    items: list[Span] = []
    at = 0
    while at < len(spans):
        length = next((n for n in lengths if at + n <= len(spans) and parts[at : at + n] in wholes), 1)
        start, end = spans[at][0], spans[at + length - 1][1]
        at += length
        closes_list = bool(items) and at == len(spans)
        item = text[start:end].lstrip()
        item = item.removeprefix("and ") if closes_list else item
        start, item = end - len(item), item.rstrip()
        if not is_blank(item):
            items += [(start + first, start + last) for first, last in _parted(item, knows, closes_list)]
    return items


def _parted(item: str, knows: Knows, closes_list: bool) -> list[Span]:
    """The items within what no comma parts: the signs of a run, or names joined by "and" or slashes."""
    if run_in(item):
        return [sign.span() for sign in SYMBOL.finditer(item)]
    whole, parts = [(0, len(item))], _joined(item)
    if not 1 < len(parts) <= MAX_RUN or knows(item):
        return whole
    are_counted = [bool(_count_style(item[start:end])) for start, end in parts]
    if any(are_counted):
        return parts if all(are_counted) and not _AND.search(item) else whole
    names: list[Span] = []
    for start, end in parts:
        if not names or start > names[-1][1]:
            longest = (last for _, last in reversed(parts) if last > end and knows(item[start:last]))
            names.append((start, next(longest, end)))
    are_known = [knows(item[start:end]) for start, end in names]
    # After commas, an "and" is likely to be the list's own.
    is_last_pair = closes_list and len(names) == 2 and "/" not in item
    return names if all(are_known) or (is_last_pair and any(are_known)) else whole


def _joined(item: str) -> list[Span]:
    cuts = [found for found in _JOINER.finditer(item) if found["joiner"]]
    return list(zip((0, *(cut.end() for cut in cuts)), (*(cut.start() for cut in cuts), len(item)), strict=True))


def _gaps(text: str, spans: Sequence[Span]) -> list[str]:
    return [text[end:start] for (_, end), (start, _) in pairwise(spans)]


def _kept_gaps(items: list[str], typed: list[tuple[str, str | None]]) -> list[str | None]:
    """For each item, what came before it in the old list; None if it is new, or came first."""
    old = [read_item(item)[0] for item, _ in typed]
    last_place = {name: place for place, name in enumerate(old)}
    gaps: list[str | None] = []
    at = 0
    for name, _ in map(read_item, items):
        if last_place.get(name, -1) >= at:
            at = old.index(name, at) + 1
            gaps.append(typed[at - 1][1])
        else:
            gaps.append(None)
    return gaps


def _new_gap(usual: list[str], are_signs: bool) -> str:
    """What to put before a new item, in a list that has the `usual` gaps."""
    plain = [gap for gap in usual if re.fullmatch(r" ?[,;/\n•·] ?|\n[•·] ?", gap)]
    in_runs = [gap for gap in usual if gap in ("", " ")]
    if are_signs and (in_runs or not usual):
        return in_runs[-1] if in_runs else ""
    return plain[-1] if plain else ", "


def _item_spans(text: str) -> list[Span]:
    cuts: list[int] = []
    open_brackets: list[int] = []
    for mark in _LIST_MARK.finditer(text):
        if mark[0] in "([":
            open_brackets.append(len(cuts))
        elif mark[0] in ")]":
            # Only a bracket that closes protects its commas.
            del cuts[open_brackets.pop() if open_brackets else len(cuts) :]
        elif mark[0] in ",;\n•·":
            cuts.append(mark.start())
    return list(zip((0, *(cut + 1 for cut in cuts)), (*cuts, len(text)), strict=True))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(fold(text[start:end]) for start, end in _item_spans(text))


@cached_if_short
def _count_style(item: str) -> re.Match[str] | None:
    if not any(map(str.isdigit, item)) or run_in(item):
        return None
    item = " ".join(item.split())
    return next(filter(None, (re.fullmatch(style, item, re.I) for style in _COUNT_STYLES)), None)


def _restyled(style: re.Match[str] | None, name: str, count: int, *, keeps_marks: bool = True) -> str:
    """A name and count in the style of another item, if that reads back rightly."""
    if style:
        item = style.string
        for group in sorted(("name", "count"), key=style.start, reverse=True):
            item = item[: style.start(group)] + (name if group == "name" else str(count)) + item[style.end(group) :]
        item = item if keeps_marks or bare(name) != name or run_in(name) else bare(item)
        if (again := _count_style(item)) and again["name"] == name:
            return item
    return f"{count} {name}"


def _quoted(text: str) -> str:
    return f'"{text if len(text) <= 40 else text[:40] + "…"}"'
