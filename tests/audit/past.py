"""A tracker's history on the embedded wiki."""

from datetime import UTC, datetime, timedelta

from bot.audit.request import Request
from bot.audit.run import audit
from bot.sites.embedded.memory import Clock, MemoryWiki
from tests.play import page

CAMP, CAMP_RULES = page("camp.wiki"), page("camp-rules.wiki")


class Past:
    def __init__(self, tracker=CAMP, rules=CAMP_RULES):
        self.wiki = MemoryWiki(Clock(datetime(2024, 3, 4, 10, tzinfo=UTC)))
        if rules:
            self.wiki.edit("House Rules", rules, "Fern")
        self.wiki.edit("Gamestate", tracker, "Fern")

    def edit(self, user, old, new, title="Gamestate", summary="", hours=1):
        self.wiki.clock.advance(timedelta(hours=hours))
        assert old in self.wiki.text(title)
        return self.wiki.edit(title, self.wiki.text(title).replace(old, new), user, summary).id

    def audit(self, **keys):
        return audit(self.wiki, "Gamestate", Request(**keys))

    def verdicts(self, **keys):
        return [edit.verdict for edit in self.audit(**keys).edits]
