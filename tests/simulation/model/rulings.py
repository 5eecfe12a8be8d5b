"""The bot's rulings, pieced together from its notices, its edits and its status."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tests.simulation.model.pages import TRACKER, in_old_names
from tests.simulation.model.record import BOT, Edit

RESULT_STANDS = "Any result that was saved then stands"
_NOTICE = re.compile(r"(?s)\s*(.*?) (\[ref (\w{6})[/\d]*\])")
_HEADING = re.compile(r'(Accepted|Rejected|Held|No longer held): (\w+, "[^"]*"|[^.]*)\.')
_FAME_BY_HAND = re.compile(r'The rule "a player gains Gems" applies to (\w+)\.\s+Already done by hand')
_UNSEEN = re.compile(r"The notice (\[ref .*?\]) was sent but never appeared.*? It says: (.*)")


@dataclass
class Ruling:
    ref: str = ""
    label: str = ""
    post: str = ""
    notices: list[str] = field(default_factory=list)
    saves: list[tuple[Edit, Edit]] = field(default_factory=list)  # the tracker before and after each
    is_approved: bool = False
    is_undone: bool = False
    wrote_over: bool = False  # by the answer to its approval

    def says(self, *wordings):
        return any(words in notice for words in wordings for notice in self.notices)

    @property
    def last_verdict(self):
        return heading_of(self.notices[-1])[0]

    @property
    def is_set_off_by_hand(self):
        return self.label.endswith("'s edit sets off")

    @property
    def is_accepted(self):
        return self.says("Accepted: ", "No longer held: ") or bool(self.saves)

    @property
    def is_shown_by_hand(self):
        """A rule's result that a later edit has is that edit's, and the rest of the edit may set the rule off again."""
        return self.is_set_off_by_hand and self.says("Already done by hand", "now shows its values")

    @property
    def is_forced(self):
        """The Emperor had it written over the tracker's values, or upheld though it was against the rules."""
        return self.is_approved and (
            self.wrote_over or self.says("The ruling stands, but", "Rejected: ", "It writes over")
        )


def notices_in(record):
    """Each with its post and marker. One comment may join several, and the status lists those that the blog lost."""
    texts = list(record.notices)
    for warning in record.status["warnings"]:
        if (lost := _UNSEEN.match(warning["text"])) and not any(lost[1] in text for _, text in record.notices):
            texts.append((warning["url"].rpartition("/")[2], in_old_names(f"{lost[2]} {lost[1]}")))
    return [(post, *found) for post, text in texts for found in _NOTICE.findall(text)]


def heading_of(notice):
    """Its verdict and its label, or two blanks."""
    if found := _FAME_BY_HAND.match(notice):
        return "Accepted", f"what {found[1]}'s edit sets off"
    found = _HEADING.match(notice)
    return found.groups() if found else ("", "")


def rulings_in(record):
    """By reference."""
    rulings = defaultdict(Ruling)
    notices = notices_in(record)
    for post, text, _, ref in sorted(notices, key=lambda notice: int(notice[2][12:-1] or 1)):
        ruling = rulings[ref]
        ruling.label, ruling.post = ruling.label or heading_of(text)[1], post
        ruling.notices.append(text)
    for before, after in pairwise(record.pages[TRACKER]):
        if after.user == BOT:
            ref, _, label = after.summary.partition(": ")
            rulings[ref].label = label
            rulings[ref].saves.append((before, after))
    _place_unannounced_endings(rulings)
    said = "\n".join(text for _, text, _, _ in notices)
    labels = {ruling.label for ruling in rulings.values()}
    for ref, ruling in rulings.items():
        ruling.ref, ruling.is_approved = ref, ("approve", ref) in record.commands
        ruling.wrote_over = bool(re.search(rf"{ref} is approved .* It writes over", said))
        ruling.is_undone = ("undo", ref) in record.commands and bool(re.search(rf"{ref} is undone|undoing {ref}", said))
        is_repeated = "later undone" in record.explained.get(ref, "")
        ruling.is_undone &= not undo_was_declined(record, ref) or is_repeated or f"undoing {ref}" in labels
    return {ref: ruling for ref, ruling in rulings.items() if ruling.label}


def undo_was_declined(record, ref):
    return any(f'"undo {ref}" was answered before the ledger was restored' in line for line in record.log)


def _place_unannounced_endings(rulings):
    """A restored ledger may reject an Event whose ending it had saved and not announced. That notice stands for it."""
    corrected = [each for each in rulings.values() if each.says(RESULT_STANDS) and each.last_verdict == "Rejected"]
    openings = [each for each in corrected if re.search("I (auction|pick)", each.label)]
    endings = [each for each in rulings.values() if each.label.startswith("the end of") and not each.notices]
    for opening, ending in zip(openings, endings, strict=False):
        ending.post, ending.notices = opening.post, [RESULT_STANDS]
