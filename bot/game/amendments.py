"""Which Ruleset sections still say what the packs were trusted to enforce."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from bot.game.citations import Citation, only_cited_numbers_differ, tokens
from bot.game.term_renames import Rename
from bot.ledger.facts import Fact, WorkingFacts
from parsers.names import fold, straighten
from parsers.wiki.text import sections, visible


@dataclass(slots=True)
class Watched:
    """One section. A text is None while there is no such section."""

    title: str
    trusted: str | None
    current: str | None
    by_others: bool = False  # someone with no power over the bot has changed it since it was trusted
    numbers: dict[str, Decimal] = field(default_factory=dict)  # as last trusted, by "pack.setting"
    needs_none: bool = False  # no rule names it, and the Emperor has said that none need
    rows: dict[str, dict[str, str]] | None = None  # the cells of its house rules when it was changed, by their keys

    @property
    def changed(self) -> bool:
        return not _same(self.trusted, self.current)


SECTIONS = Fact("sections", dict[str, Watched])  # by folded title


def _same(old: str | None, new: str | None) -> bool:
    return old == new or (old is not None and new is not None and tokens(old) == tokens(new))


def section_texts(wikitext: str, titles: Collection[str]) -> dict[str, str]:
    """By folded title: a section's words, with those of its subsections that are not watched themselves."""
    texts: dict[str, str] = {}
    above: list[tuple[int, str | None]] = []  # each enclosing heading's level, and whose text it counts as
    for section in sections(wikitext):
        while above and above[-1][0] >= section.level:
            above.pop()
        title = fold(section.title)
        owner = title if title in titles else above[-1][1] if above else None
        if section.level:
            above.append((section.level, owner))
        if owner:
            words = f"{texts.get(owner, '')} {'' if owner == title else section.title} {visible(section.text)}"
            texts[owner] = " ".join(straighten(words).split())
    return texts


class Amendments:
    def __init__(self, facts: WorkingFacts, citations: Mapping[str, list[Citation]]) -> None:
        """`citations` are by folded title."""
        self._facts, self._citations = facts, citations
        self.sections = facts.get(SECTIONS) or {}

    def watch(self, titles: Iterable[str], ruleset: str) -> None:
        """Watch these sections too, trusting the text that each new one has now."""
        named = {key for key, watched in self.sections.items() if not watched.needs_none}
        new = {fold(title): title for title in titles if fold(title) not in named}
        if not new:
            return
        texts = section_texts(ruleset, {*self.sections, *new})
        for key, watched in self.sections.items():
            if not watched.changed:  # it may just have lost a subsection to the new ones
                watched.trusted = watched.current = texts.get(key)
        for key, title in new.items():
            self.sections[key] = Watched(title, None, texts.get(key))
            self.trust(key)

    def excuse(self, title: str, ruleset: str) -> None:
        """Mark a section as needing no rule, for as long as it reads as it does."""
        self.watch([title], ruleset)
        self.sections[fold(title)].needs_none = True
        self.trust(fold(title))

    def revise(self, ruleset: str, *, by_admin: bool, trusted: bool) -> None:
        """Take in an edit of the Ruleset."""
        texts = section_texts(ruleset, self.sections)
        for key, watched in self.sections.items():
            if _same(watched.current, texts.get(key)):
                continue
            old, new = watched.trusted, texts.get(key)
            watched.current = new
            watched.by_others = watched.changed and (watched.by_others or not by_admin)
            followed = old is None or (new and only_cited_numbers_differ(old, new, self._citations.get(key, [])))
            if trusted or (followed and not watched.by_others):
                self.trust(key)
        self.store()

    def rename(self, rename: Rename, ruleset: str) -> None:
        """Follow a renaming, after which `ruleset` is the page. What was trusted stays so, and nothing else is."""
        renamed = {fold(rename.header(watched.title)): watched for watched in self.sections.values()}
        texts = section_texts(ruleset, renamed)
        for key, watched in renamed.items():
            trusted = (watched.trusted and rename.text(watched.trusted)) if watched.changed else texts.get(key)
            watched.title, watched.trusted, watched.current = rename.header(watched.title), trusted, texts.get(key)
        self.sections = renamed
        self.store()

    def trust(self, key: str) -> None:
        watched = self.sections[key]
        watched.trusted, watched.by_others, watched.rows = watched.current, False, None
        for citation in self._citations.get(key, []):
            if (number := citation.number(watched.trusted or "")) is not None:
                watched.numbers[citation.setting] = number
        self.store()

    def store(self) -> None:
        self._facts.put(SECTIONS, self.sections)

    def untrusted(self, *, page_missing: bool) -> dict[str, str]:
        """Why moves under each section are held, by folded title."""
        reasons = {}
        for key, watched in self.sections.items():
            if watched.needs_none:
                continue
            if page_missing and watched.current is not None:
                reasons[key] = f'The page that has the rule "{watched.title}" is missing from the wiki.'
            elif watched.changed:
                what = "is no longer in the Ruleset" if watched.current is None else "has changed"
                reasons[key] = f'The rule "{watched.title}" {what}, and the Emperor has yet to accept that.'
        return reasons
