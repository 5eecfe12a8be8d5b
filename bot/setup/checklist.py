"""The doctor's findings, told as they are made."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.errors import Trouble
from bot.sites.protocols import TRY_LATER

_INDENT = " " * 8
# The sites' messages are worded for a bot that is running.
_REWORDED = {
    TRY_LATER: "try again later",
    ", then start the bot again": "",
    "the blog's selectors": "[blog.selectors], which docs/sites.md explains",
}


class Checklist:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self.counts: Counter[str] = Counter()

    def heading(self, title: str) -> None:
        self._say(f"\n{title}" if self.counts else title)

    def ok(self, text: str) -> None:
        self._note("ok", text)

    def warn(self, text: str, fix: str = "") -> None:
        self._note("warn", text, fix)

    def fail(self, text: str, fix: str = "") -> None:
        self._note("FAIL", text, fix)

    def skip(self, text: str) -> None:
        self._note("skip", text)

    @contextmanager
    def attempt(self, *, vital: bool = True) -> Iterator[None]:
        """Trouble in the block is one finding, and the checks go on."""
        try:
            yield
        except Trouble as trouble:
            self.trouble(trouble, vital=vital)

    def trouble(self, trouble: Trouble | str, *, vital: bool = True) -> None:
        """A site's errors give their fix after a semicolon."""
        said = str(trouble)
        for theirs, ours in _REWORDED.items():
            said = said.replace(theirs, ours)
        text, _, fix = said.rpartition("; ")
        note = self.fail if vital else self.warn
        if text:
            note(f"{text}.", fix[:1].upper() + fix[1:])
        else:
            note(said)

    def summary(self) -> str:
        failed, warned = self.counts["FAIL"], self.counts["warn"]
        verdict = "Mend what failed, and run the doctor again." if failed else "The bot is ready to run."
        return f"\n{self.counts['ok']} ok, {warned} warning{'s' * (warned != 1)}, {failed} failed. {verdict}"

    def _note(self, mark: str, text: str, fix: str = "") -> None:
        self.counts[mark] += 1
        body = text + (f"\nFix: {fix}" if fix else "")
        self._say(f"  {mark:<6}{textwrap.indent(body, _INDENT).lstrip()}")
