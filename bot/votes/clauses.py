"""The clauses by which a proposal depends on its EVCs (riders) or on an earlier proposal (conditions)."""

import re
from collections.abc import Iterable, Iterator

from bot.votes.titles import without_prefix, without_tags
from parsers.names import fold, straighten
from parsers.phrases.sentences import sentence_end

# A quotation is replaced by its number between these marks, so that no word inside it is read as part of a clause.
_QUOTED = r"‹\d+›"
_QUOTATION = r""""([^"]{1,200})"|(?<!\w)'(?=\w)((?:[^'"\n]|(?<=\w)'(?=\w)){1,200})'(?!\w)"""
# A mark that follows a space and touches a word opens a quotation, even within another.
_INNER_QUOTATION = r'(?<![^ "])"(?=\w)[^"\n]{1,100}(?<! )"'
_NESTED_QUOTATION = rf'(?<!\w)"(?! )((?:[^"\n]{{0,100}}+{_INNER_QUOTATION}){{1,3}}[^"\n]{{0,100}}+)(?<! )"(?!\w)'
_OR = r"(?:,? (?:and/or|and|or|nor) |, ?| )"

_IF = r"if|unless|provided|providing|assuming|should|when|once|in the (?:event|case)|(?:as|so) long as|on condition"
_DEPENDS = r"(?:depends|depending|dependent|conditional|contingent) (?:up)?on|requires"
_CONDITIONAL = re.compile(rf"\b(?:(?<!even )(?:{_IF})|{_DEPENDS})\b")

_SHARE = (
    r"(?P<tie>(?:at least|(?:fewer|less) than) (?:half|50%)|(?:half|50%) or more)"
    r"|(?:(?:more|greater) than|over) (?:one[ -])?(?:half|50%)|majority|(?<!at )most"
)
_EVCS = r"evc'?s?|effective vote comments?|(?:counted|valid) votes|(?:vote|voting) comments|votes|voters"
_CONTAIN = r"contain|includ|say|said|mention|has|have|with|use|using|featur|writ|appear"
_OWN_CLAUSE = r"(?:(?!\b(?:then|add|replace|rename|change)\b)[^‹,;])"
_TERM = r"(?:the )?(?:(?:exact )?(?:phrases?|words?|text|string|term):? )?"
_PHRASES = rf"(?P<quoted>{_QUOTED}(?:{_OR}{_TERM}{_QUOTED}){{0,20}})"
_SHARE_OF_EVCS = rf"\b(?:{_SHARE})(?: \w+){{0,4}}? (?:{_EVCS})\b"
_APPEARS_IN = r"(?:appears?|occurs?|is|are|does not|do not)(?: \w+){0,2} (?:in|by)(?: an?| the)?"
# These and the conditions are compiled on use, which most runs never come to.
_RIDERS = [
    rf"{_SHARE_OF_EVCS}(?:, [^‹,]{{1,60}},)?{_OWN_CLAUSE}{{0,80}}?\b(?:{_CONTAIN}){_OWN_CLAUSE}{{0,50}}{_PHRASES}",
    rf"{_PHRASES} {_APPEARS_IN} {_SHARE_OF_EVCS}",
]

_PROPOSAL = (
    r"(?:(?:the|my|a|[\w']{1,40}'s?) )?(?:(?:earlier|previous|preceding|pending|recent) )?"
    r"(?:proposals?:?,? (?:(?:(?:en)?titled|named|called|with the (?:title|name)) )?){0,3}"
)
_SOME_OF = r"(?:(?:both|either|neither|any|all|none|each|(?:at least )?one)(?: or (?:more|both))? (?:of )?)?"
_TITLES = rf"{_SOME_OF}{_PROPOSAL}(?P<quoted>{_QUOTED}(?:{_OR}{_PROPOSAL}{_QUOTED}){{0,20}})"
_AUXILIARY = (
    r"(?:was|were|is|are|has|have|had|does|do|did|will)(?:n't)?|won't|be|been|being|gets?|got"
    r"|not|never|yet|both|all|each|also|already|successfully|proposals?|by \w+|\([^()]{1,60}\)"
)
_OUTCOME = r"enact(?:s|ed)?|pass(?:es|ed|ing)?|fail(?:s|ed|ing)?|vetoed|withdrawn|self-killed"
_FATE = rf",?(?: (?:{_AUXILIARY})){{0,6}} (?:{_OUTCOME})\b"
# What comes before the title matters: 'if the action "Climb" fails' is about no proposal.
_CLAUSE_START = rf"(?:\b(?:{_IF}|{_DEPENDS}|that|and|or|but|(?<=on )whether)|,)"
_CONDITIONS = [
    rf"{_CLAUSE_START} {_TITLES}{_FATE}",
    rf"\b(?:{_DEPENDS}) the (?:enactment|passing|passage|failure) of {_TITLES}",
]
# With no quotation marks, a title that the bot has not seen reaches from "Proposal:" to the words of its fate.
_UNQUOTED = (
    rf'(?<=[Pp]roposal: )(?!(?i:proposal:))([^\s"\'][^\n":]{{0,100}}?)(?={_FATE}|,? (?:and|n?or) (?:the )?[Pp]roposal)'
)


def find_riders(text: str) -> dict[str, bool]:
    """Each phrase that the EVCs are tested for, and whether exactly half of them is enough."""
    return {phrase: bool(clause["tie"]) for phrase, clause in _quoted_in(_RIDERS, text, _QUOTATION)}


def may_have_conditions(text: str) -> bool:
    """Whether it is worth fetching the titles of all earlier proposals."""
    words = fold(text)
    return bool(_CONDITIONAL.search(words) and re.search(rf"\b(?:{_OUTCOME}|enactment|passage|failure)\b", words))


def find_conditions(text: str, titles: Iterable[str] = ()) -> list[str]:
    """The titles, as cited, of the proposals whose fate this one depends on. `titles` are those of earlier ones."""
    if not may_have_conditions(text):
        return []
    ways = [_NESTED_QUOTATION, _QUOTATION, _UNQUOTED]
    if known := _patterns_for(titles, text):
        in_quotes = rf"""["']((?i:(?:proposal: )*(?:{known}))[,.]?)["'](?!\w)"""
        # Only its capitals tell a title from plain words, unless it is called a proposal.
        as_proposal = rf"(?i:(?:(?<=proposal: )|(?<=proposal ))({known}))(?!\w| [A-Z0-9])"
        ways = [in_quotes, as_proposal, rf"(?<=[a-z,:] )({known})(?!\w| [A-Z0-9])", *ways]
    return [title for title, _ in _quoted_in(_CONDITIONS, text, "|".join(ways))]


def _patterns_for(titles: Iterable[str], text: str) -> str:
    """A pattern for those of the titles that the text has, longest first, with either kind of quotation mark."""
    words = fold(text).replace('"', "'")
    plain = (" ".join(straighten(title).split()) for title in titles)
    spellings = {each.rstrip(". ") for title in plain for each in (without_prefix(title), without_tags(title))}
    cited = [each for each in spellings if each and fold(each).replace('"', "'") in words]
    return "|".join(re.sub("[\"']", "[\"']", re.escape(each)) for each in sorted(cited, key=len, reverse=True))


def _quoted_in(patterns: list[str], text: str, quotation: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each quotation in a clause of these patterns that follows a word such as "if" in its sentence."""
    quotations: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        words = " ".join(next(filter(None, found.groups())).split())
        quotations.append(words.rstrip(",.; "))
        # A full stop inside the closing mark ends the sentence too, if a capital follows.
        stop = "." if words.endswith(".") and text[found.end() : found.end() + 2].strip().isupper() else ""
        return f"‹{len(quotations) - 1}›{stop}"

    text = text.replace("‹", "'").replace("›", "'")
    marked = re.sub(quotation, set_aside, text)
    for sentence in _sentences(marked) if quotations else ():
        if "‹" in sentence and (conditional := _CONDITIONAL.search(sentence)):
            compiled = map(re.compile, patterns)
            for clause in (found for pattern in compiled for found in pattern.finditer(sentence, conditional.start())):
                quoted = (quotations[int(number)] for number in re.findall(r"‹(\d+)›", clause["quoted"]))
                yield from ((words, clause) for words in quoted if words)


def _sentences(text: str) -> Iterator[str]:
    """In lower case and on one line."""
    start = 0
    while start < len(text):
        end = sentence_end(text, start).end()
        yield " ".join(text[start:end].lower().split())
        start = end
