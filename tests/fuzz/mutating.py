"""Spoiling a text word by word, which gets further into a parser of English than changing bytes does."""

import re
from functools import cached_property
from itertools import groupby

from tests.fuzz import seeds, targets
from tests.parsers.wikisoup import MARKS

_TOKEN = re.compile(r"&#?\w+;|</?\w+>?|\w+ ?|\{\{|\}\}|\[\[|\]\]|'{2,}|\|[-|}]|.", re.DOTALL)
_DIGITS = ["0", "00", "-1", "0.0", "1e9", "1,000", "99", "9999", "9" * 13, "9" * 30, "9" * 400, "9" * 4400, "1/0"]
_ODD_DIGITS = ["²", "٣", "①", "½", "𝟗", "Ⅷ", "&#55296;", "&#0;", "&#1114112;", "&#x110000;", f"&#{'9' * 4400};"]
_ODD_LETTERS = [*"İıſßKǅ\u0301\u200b\u200d\ufe0f\ufeff\u2028\x85\xa0\x00\x01\x02\x1c\x7f\ud800\U0010ffff★🍎’“…"]
ODDITIES = [*_DIGITS, *_ODD_DIGITS, *_ODD_LETTERS, "\u0301\u0316", *MARKS, *'()".,?%/\\\t\r`^$@']
# What a pattern may take for ASCII, though `int` or a dict then does not.
_DISGUISES = [
    str.maketrans("is0123456789", "ıſ٠١٢٣٤٥٦٧٨٩"),
    str.maketrans("is0123456789", "İS⁰¹²³⁴⁵⁶⁷⁸⁹"),
]


class Fuzzed:
    """A parser, with the inputs that it starts from and their words."""

    def __init__(self, name):
        self.name, self.read = name, getattr(targets, name)

    @cached_property
    def seeds(self):
        return getattr(seeds, self.name)()

    @cached_property
    def words(self):
        return sorted({word for seed in self.seeds for word in _tokens(seed)[1:]})

    @cached_property
    def _alike(self):
        return {shape: list(words) for shape, words in groupby(sorted(self.words, key=_shape), _shape)}

    def mutated(self, text, random):
        tokens = _tokens(text)
        for _ in range(random.choice((1, 1, 2, 4))):
            start = _place(tokens, random)
            kind = random.random() if start < len(tokens) else 1
            if kind < 0.3:  # a name for a name, which is likely still to parse
                tokens[start] = random.choice(self._alike.get(_shape(tokens[start]), ODDITIES))
            elif kind < 0.4:
                tokens[start] = tokens[start].translate(random.choice(_DISGUISES))
            else:
                tokens[start : start + random.choice((0, 0, 1, 1, 2, 4))] = self._piece(tokens, random)
        return "".join(tokens)

    def stretchable(self, random):
        """A text in three parts, of which the middle one is to be repeated."""
        tokens = _tokens(random.choice(self.seeds))
        start = _place(tokens, random)
        own = tokens[start : start + random.choice((1, 2, 3, 5, 8, 12, 50))]
        middle = own if own and random.random() < 0.5 else random.choices(ODDITIES, k=random.choice((1, 1, 2)))
        if random.random() < 0.2:
            middle.append(random.choice(self.words))
        return "".join(tokens[:start]), "".join(middle), "".join(tokens[start:])

    def _piece(self, tokens, random):
        kind = random.random()
        if kind < 0.25:
            return [random.choice(ODDITIES)]
        if kind < 0.4:
            return [random.choice(self.words)]
        source = tokens if kind < 0.5 else _tokens(random.choice(self.seeds))
        start = _place(source, random)
        return source[start : start + random.randint(0, 10)] * random.choice((1,) * 15 + (2, 3, 15, 70))


def _tokens(text):
    """The first character, which may choose a frame, is one by itself."""
    return [text[:1], *_TOKEN.findall(text, 1)]


def _place(tokens, random):
    return random.randint(1, len(tokens))


def _shape(word):
    return word[:1].isupper(), word[:1].islower(), word[:1].isdigit(), word.endswith(" ")


PARSERS = {name: Fuzzed(name) for name in ("speech", "phrases", "tables", "house", "blog_pages", "dice_log")}
