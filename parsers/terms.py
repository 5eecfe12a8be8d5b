"""Changing a term throughout a text, with its plurals, possessives, capitals and articles.

Terms are looked for in a *mask*: a copy of the text, of the same length, in which everything that must
stay is blanked out. The edits found there are applied to the original, so no other byte can change.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

_Edit = tuple[int, int, str]  # start, end, replacement
_SOLID = "\0"  # masks something that separates words, such as a URL
_CLEAR = "\1"  # masks markup that a reader reads straight through, such as bold
_SPACE = r"(?:[^\S\n]+\n?|\n)[^\S\n]*"  # within one paragraph

# The first ending that fits is replaced.
_PLURAL_ENDINGS = (
    (r"(sheep|deer|fish|moose|series|species|craft|folk|spawn|offspring|samurai|undead)", r"\1"),
    (r"(human|shaman|talisman|caiman|ottoman|\bgerman|\broman)", r"\1s"),
    (r"man", "men"),
    (r"person", "people"),
    (r"(child)", r"\1ren"),
    (r"\b(ox)", r"\1en"),
    (r"\bdie", "dice"),
    (r"(m|\bl)ouse", r"\1ice"),
    (r"(\bg)oose", r"\1eese"),
    (r"foot", "feet"),
    (r"tooth", "teeth"),
    (r"(el|al|wol|dwar|scar|whar|thie|lea|loa|hoo)f", r"\1ves"),
    (r"(kni|wi|\bli)fe", r"\1ves"),
    (r"(cact|fung|\bmag|alumn|nucle|homuncul|radi)us", r"\1i"),
    (r"(criteri|phenomen|automat)on", r"\1a"),
    (r"(bacteri|\bdat)um", r"\1a"),
    (r"(larv|alg|nebul)a", r"\1ae"),
    (r"(matr|vert|vort|cod|append)[ei]x", r"\1ices"),
    (r"(s|\bax)is", r"\1es"),
    (r"(quiz)", r"\1zes"),
    (r"([aei]arch|[ng]arch|epoch|stomach|tech|mech|loch)", r"\1s"),
    (r"(s|x|z|ch|sh|hero|potato|tomato|echo|veto|torpedo|volcano)", r"\1es"),
    (r"([^aeiou]|qu)y", r"\1ies"),
)
_VOWEL_SOUND = re.compile(
    r"heir|hour|honest|honou?r|8|1[18](?!\d)"
    r"|(?!eu|ewe|onc?e\b|uni(?![nm]|de)|unanim|ukr|u[^aeiounp][aeiou])[aeiouàáâäåæèéêëìíîïòóôöø]",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"(?:[A-Z]{1,3}|[B-DF-HJ-NP-TV-XZ]+)\b")
# In mid-sentence a capital A is a letter ("Plan A"), except after words like these ("Becoming A Knight").
_BEFORE_AN_ARTICLE = re.compile(
    r"\w{2,}ing|am|is|are|was|be|becomes?|as|at|by|for|from|if|in|not|of|on|to|when|with", re.IGNORECASE
)

_URL = r"(?:\b[a-z][a-z0-9+]{1,9}://|\bwww\.|\bmailto:)[^\s<>\[\]|{}\"]+"
_FILE = r"(?:\b(?:File|Image|Media):[^|\[\]\n]+?|(?<![\w-])[\w-]+)\.(?:png|jpe?g|gif|svg|webp|pdf|ogg)\b"
_ATTRIBUTE = r"""\b(?:class|style|id|scope|align|data-[\w-]+|title(?==["']))\s*=\s*(?:"[^"\n]*"|'[^'\n]*'|[\w-]+)"""
# These two are compiled on use, since they are slow to compile and few polls rename anything.
_ADDRESS = rf"(?i){_URL}|{_FILE}"
_MARKUP = rf"""(?isx)
      <(?P<verbatim_tag>nowiki|pre)>(?P<verbatim>.*?)</(?P=verbatim_tag)>
    | (?P<category>\[\[\s*Category\s*:[^\[\]]*\]\])
    | (?P<file>\[\[\s*(?:File|Image)\s*:[^\[\]|]*
        (?:\|\s*(?:link=[^\[\]|]*|thumb|frame|border|left|right|center|none)\s*(?=[|\]]))*)
    | \[\[(?P<target>[^\[\]|\n]+)(?P<pipe>\||(?=\]\]))
    | (?P<template>\{{\{{+[^{{}}|]*)
    | (?P<template_end>\}}\}})
    | (?P<parameter>(?<=\|)(?![\w -]*?{_ATTRIBUTE})[ ]*\w[\w -]*=)
    | (?P<space>&nbsp;)
    | (?P<clear>'{{2,}} | \]\]? | \[(?:{_URL}|//[^\s\]]+)[ ]* | </?(?:b|i|u|em|strong|span|code|big|small)\b[^<>]*>)
    | </?[a-z][a-z0-9]*(?:\s[^<>]*|/)?> | &\#?\w+; | {_URL} | {_FILE} | {_ATTRIBUTE}
"""
_TABLE_ROW = re.compile(r"^[ \t]*[|!](?![-+}]).*(?:\n(?![ \t]*\|[-}]).*)*", re.MULTILINE)
_CELL = re.compile(r"(?:^[ \t]*!|!!|\|)[ \t\0\1]*([^|\n]*?)[ \t\0\1]*(?=\||!!|<!--|$)", re.MULTILINE)
_DATA_LINE = re.compile(r"^[ \t]*\|", re.MULTILINE)


@lru_cache(maxsize=1024)
def plural(word: str) -> str:
    """The plural of an English noun or noun phrase: "Spies", "Sea Wolves", "Masters of Arms"."""
    head, *rest = re.split(r"([ -](?:of|in|at)[ -])", word, maxsplit=1, flags=re.IGNORECASE)
    for ending, replacement in () if _INITIALS.fullmatch(head) else _PLURAL_ENDINGS:
        if found := re.search(f"{ending}$", head, re.IGNORECASE):
            changed = found.expand(replacement)
            head = head[: found.start()] + found[0][0] + (changed.upper() if head.isupper() else changed)[1:]
            break
    else:
        head += "s"
    return head + "".join(rest)


@dataclass(frozen=True)
class Renaming:
    """`old` becomes `new`, except within the names in `keep`.

    A kept name that is the term itself can be told from it only where it stands alone: as a table cell,
    as a link's label, or as the whole of a plain text.
    """

    old: str
    new: str
    old_plural: str | None = None
    new_plural: str | None = None
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for term in (self.old, self.new, self.old_plural, self.new_plural):
            if term is None:
                continue
            if markup := re.search(r"[\[\]{}|<>=\x00-\x1f]|''|~~~|__|!!|://|&#?\w+;|^\s*[*#:;!-]", term):
                raise ValueError(f"The term {term!r} holds {markup[0]!r}, which is markup. Give plain words.")
            if not re.search(r"\w", term):
                raise ValueError(f"The term {term!r} is empty: it needs at least one letter or digit.")

    def in_text(self, text: str) -> str:
        if text in self.keep:
            return text
        return _apply(text, list(self._edits(_blank(_ADDRESS, text))))

    def in_wikitext(self, text: str) -> str:
        mask, links = _mask_markup(text)
        edits = list(self._edits(self._blank_lone_names(mask, links)))
        edited = {index for start, end, _ in edits for index in range(start, end)}
        for link in links:
            target, (start, end) = link["target"], link.span("target")
            if not target.startswith("#"):
                if not edited.isdisjoint(range(start, end)):
                    edits.append((start, start, f"{target}|"))
            elif link["pipe"] and not _is_explicit_anchor(target, text):
                edits += [(start + a, start + b, new) for a, b, new in self._edits(target.replace("_", " "))]
        return _apply(text, edits)

    @cached_property
    def _olds(self) -> tuple[str, str]:
        return _forms(self.old, self.old_plural)

    @cached_property
    def _news(self) -> tuple[str, str]:
        return _forms(self.new, self.new_plural)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        one, many = self._olds
        # A plural's ending may stand outside a link or bold.
        ending = re.escape(many[len(one) :]) if many.startswith(one) and many != one else "(?!)"
        return re.compile(
            rf"(?:(?<![\w'’/.-])(?P<article>an?){_CLEAR}*{_SPACE}[{_CLEAR}\"'“‘]*)?"
            rf"(?<!\w)(?:(?P<one>{_words(one)})(?:{_CLEAR}+(?P<ending>{ending}))?|(?P<many>{_words(many)}))"
            rf"(?!{_CLEAR}*\w)(?:{_CLEAR}*(?P<possessive>['’]s?)(?!\w))?",
            re.IGNORECASE,
        )

    def _holds_term(self, name: str) -> bool:
        """Whether `name` is the old term and more."""
        return name.lower() not in map(str.lower, self._olds) and bool(self._pattern.search(name))

    def _blank_lone_names(self, mask: str, links: list[re.Match[str]]) -> str:
        names = {name for name in self.keep if self._pattern.search(name)}
        if not names:
            return mask
        spans = []
        for link in links:
            start = link.end() if link["pipe"] else link.start("target")
            end = link.string.find("]]", start)
            if mask[start:end].strip(f" {_CLEAR}") in names:
                spans.append((start, end))
        for row in _TABLE_ROW.finditer(mask):
            cells = [cell for cell in _CELL.finditer(mask, *row.span()) if cell[1] in self.keep]
            # A row of headers holds titles, unless other names show that the table is sideways.
            if _DATA_LINE.search(row[0]) or len({cell[1] for cell in cells}) > 1:
                spans += [cell.span(1) for cell in cells if cell[1] in names]
        return _apply(mask, [(start, end, _SOLID * (end - start)) for start, end in spans])

    def _edits(self, mask: str) -> Iterator[_Edit]:
        # Where the new term holds the old one, what already has the new form is left as it is.
        longer = [_words(name) for name in sorted(self.keep, key=len, reverse=True) if self._holds_term(name)]
        longer += [f"(?i:{_words(form)})" for form in self._news if self._holds_term(self._news[0])]
        if longer:
            mask = _blank(rf"(?<!\w)(?:{'|'.join(longer)})(?!\w)", mask)
        for found in self._pattern.finditer(mask):
            start = found.start("one" if found["one"] else "many")
            if not re.search(rf"\w{_CLEAR}+$", mask[max(0, start - 8) : start]):
                yield from self._edits_at(found)

    def _edits_at(self, found: re.Match[str]) -> Iterator[_Edit]:
        group = "one" if found["one"] else "many"
        is_plural = bool(found["many"] or found["ending"])
        written, ending = found[group], found["ending"] or ""
        shouted = written.isupper() and written != self._olds[group == "many"] and len(written) > 1
        new = self._news[is_plural].upper() if shouted else _with_capitals_of(written, self._news[is_plural])

        if ending and new.endswith(ending) and new[: -len(ending)].lower() == self._news[0].lower():
            yield *found.span(group), new.removesuffix(ending)
        else:
            yield *found.span(group), new
            if ending:
                yield *found.span("ending"), ""

        if found["article"] and not is_plural and not _is_the_letter_a(found):
            n = "N" if shouted and found["article"].isupper() else "n"
            yield found.start("article") + 1, found.end("article"), n if takes_an(self._news[0]) else ""

        if (mark := found["possessive"]) and (len(mark) == 2 or _is_bare_possessive(found, written + ending)):
            ends_in_s = new[-1] in "sS"
            bare = ends_in_s and (is_plural or len(mark) == 1)
            yield found.start("possessive") + 1, found.end(), "" if bare else mark[1:] or ("S" if shouted else "s")


def _forms(term: str, given_plural: str | None) -> tuple[str, str]:
    term = " ".join(term.split())
    return term, " ".join((given_plural or plural(term)).split())


def _words(term: str) -> str:
    return _SPACE.join(re.sub("['’]", "['’]", re.escape(word)) for word in term.split())


def _with_capitals_of(written: str, term: str) -> str:
    first, *others = written.split()
    if written.islower() or (others and "".join(others).islower()):
        term = " ".join(word if word[:2].isupper() and len(word) > 1 else word.lower() for word in term.split())
    return term[0].upper() + term[1:] if first[0].isupper() else term


def takes_an(term: str) -> bool:
    """By its sound: "an Hour" and "an X", but "a Unicorn"."""
    return term[0] in "AEFHILMNORSX" if _INITIALS.match(term) else bool(_VOWEL_SOUND.match(term))


def _line_before(found: re.Match[str], index: int) -> str:
    return found.string[found.string.rfind("\n", 0, index) + 1 : index]


def _is_the_letter_a(found: re.Match[str]) -> bool:
    before = re.search(r"\b(\w+) +$", _line_before(found, found.start()).rstrip(_CLEAR))
    return found["article"] == "A" and before is not None and not _BEFORE_AN_ARTICLE.fullmatch(before[1])


def _is_bare_possessive(found: re.Match[str], written: str) -> bool:
    """Whether a lone apostrophe after the term is a possessive, and not a closing quotation mark."""
    quoted = re.search(r"(?<![\w\1])['‘](?:[^'’]|\b['’]\b)*$", _line_before(found, found.start("possessive")))
    return written[-1] in "sS" and not quoted


def _is_explicit_anchor(target: str, text: str) -> bool:
    """Whether a same-page link leads to an `id` attribute, which stays, and not to a heading."""
    return bool(re.search(rf"""\bid\s*=\s*["']?{re.escape(target[1:])}["'>]""", text))


def _mask_markup(text: str) -> tuple[str, list[re.Match[str]]]:
    """The mask of some wikitext, and its links."""
    links = []
    open_templates = 0

    def mask(token: re.Match[str]) -> str:
        nonlocal open_templates
        size = len(token[0])
        if token["verbatim_tag"]:
            tag = _SOLID * (len(token["verbatim_tag"]) + 2)
            return (tag + _blank(_ADDRESS, token["verbatim"])).ljust(size, _SOLID)
        if target := token["target"]:
            links.append(token)
            if token["pipe"]:
                return _CLEAR * size
            # A link with no label shows its target, which is words unless it is plainly an address.
            if target.startswith("#") and not _is_explicit_anchor(target, text):
                return _CLEAR * 3 + target[1:].replace("_", " ")
            return _SOLID * size if re.search("[:#/]", target) else _CLEAR * 2 + target
        if token["parameter"] and not open_templates:
            return token[0]
        open_templates = max(0, open_templates + bool(token["template"]) - bool(token["template_end"]))
        return (" " if token["space"] else _CLEAR if token["clear"] else _SOLID) * size

    return re.sub(_MARKUP, mask, text), links


def _blank(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: _SOLID * len(found[0]), text)


def _apply(text: str, edits: list[_Edit]) -> str:
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join(pieces) + text[done:]
