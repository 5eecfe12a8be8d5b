"""`nomicbot init`: look at a game's sites, and write a config for it."""

import os
import shlex
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from bot.config.files import TomlFile
from bot.config.model import Config, wiki_title
from bot.errors import Trouble, UsageError
from bot.setup.addresses import FoundBlog, find_blog, find_wiki
from bot.setup.fitting import Fit, fitting_packs
from bot.setup.template import Answers, config_text
from bot.sites.blog_kind import BlogSettings
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.protocols import LoginFailed, Missing
from bot.sites.registry import blog_kind
from parsers.names import did_you_mean
from parsers.tracker import Tracker

# By flag. Only the accounts may be left blank.
QUESTIONS = {
    "blog": "The blog's address",
    "wiki": "The address of the wiki's gamestate page",
    "tracker": "The title of the gamestate page",
    "emperor": "The Emperor's name on the blog",
    "blog-user": "The bot's account on the blog (Enter if it has none yet)",
    "wiki-user": "The bot's account on the wiki, such as RefBot@referee (Enter if it has none yet)",
}
_NEEDED = ("blog", "wiki", "emperor")
T = TypeVar("T")


class Unanswered(UsageError):
    """The input ended before a question that needs an answer."""


class Interview:
    def __init__(
        self,
        given: dict[str, str | None],
        ask: Callable[[str], str | None],
        say: Callable[[str], None],
        *,
        at_terminal: bool,
    ) -> None:
        """`given` are the flags' values. `ask` gives None once the answers have run out."""
        self._given, self._ask, self._say, self._at_terminal = given, ask, say, at_terminal

    def write_config(self, path: Path) -> None:
        if os.path.lexists(path):
            raise UsageError(f"{path} is there already, and init never overwrites. Name another file with --config.")
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent} to write {path.name} in.")
        answers = self._answers()
        text = config_text(answers, datetime.now(UTC), _unused_ledger(path))
        file = TomlFile(path, text)
        file.validate(Config, file.data)
        try:
            with path.open("x", encoding="utf-8") as out:
                out.write(text)
        except OSError as error:
            raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
        self._say(_next_steps(path, answers))

    def _answers(self) -> Answers:
        blog = self._until_right("blog", self._look_at_blog)
        found = self._until_right("wiki", find_wiki)
        self._say(f"The wiki is a MediaWiki, with its API at {found.api}")
        self._given["tracker"] = self._given["tracker"] or found.page
        tracker, text = self._until_right("tracker", lambda title: self._read_tracker(found.api, title))
        fits = fitting_packs(text)
        self._say(_describe(tracker, text, fits))
        emperor = self._until_right("emperor", str)
        return Answers(blog, found.api, tracker, emperor, self._answer("blog-user"), self._answer("wiki-user"), fits)

    def _answer(self, flag: str) -> str:
        answer = self._given[flag]
        is_optional = flag.endswith("-user")
        while answer is None or not (answer.strip() or is_optional):
            if (answer := self._ask(QUESTIONS[flag])) is not None:
                continue
            if is_optional:
                break
            missing = dict.fromkeys([flag, *(other for other in _NEEDED if not self._given[other])])
            raise Unanswered(f"There was no answer, so give {', '.join(f'--{name}' for name in missing)}.")
        # A terminal in the wrong encoding hands over bytes that no file could hold.
        self._given[flag] = answer = (answer or "").encode(errors="replace").decode().strip()
        return answer

    def _until_right(self, flag: str, look: Callable[[str], T]) -> T:
        """At a terminal, a slip costs one answer and not all of them."""
        while True:
            try:
                return look(self._answer(flag))
            except Trouble as trouble:
                if not self._at_terminal or isinstance(trouble, LoginFailed | Unanswered):
                    raise
                self._say(str(trouble))
                self._given[flag] = None

    def _look_at_blog(self, address: str) -> FoundBlog:
        blog = find_blog(address)
        self._say(blog_kind(blog.kind)(BlogSettings(blog.url)).describe())
        return blog

    def _read_tracker(self, api: str, title: str) -> tuple[str, str]:
        try:
            title = wiki_title((find_wiki(title).page or title) if "://" in title else title)
        except ValueError as error:
            raise UsageError(f"The tracker {error}.") from None
        wiki = MediaWiki(api, "", None)
        try:
            wiki.latest([])
        except LoginFailed:
            wiki = MediaWiki(api, self._answer("wiki-user"), os.environ.get("NOMICBOT_WIKI_PASSWORD"))
            if not (wiki.user and os.environ.get("NOMICBOT_WIKI_PASSWORD")):
                raise LoginFailed(
                    "Only members may read this wiki. Give --wiki-user, and set NOMICBOT_WIKI_PASSWORD."
                ) from None
        try:
            return title, wiki.read(title).text or ""
        except Missing as error:
            others = [other for other in wiki.titles_near(title) if other != title]
            raise UsageError(f"{error}{did_you_mean(title, others)}") from None


def _unused_ledger(config: Path) -> str:
    """A ledger that is there already belongs to another dynasty."""
    stem = "nomicbot" if config.stem == "config" else config.stem.lstrip("~")
    names = chain([f"{stem}.sqlite"], (f"{stem}-{number}.sqlite" for number in count(2)))
    return next(name for name in names if not (config.parent / name).exists())


def _describe(title: str, text: str, fits: list[Fit]) -> str:
    tables = Tracker(text).tables
    lines = [f'"{title}" has tables headed {", ".join(tables)}.' if tables else f'"{title}" has no table yet.']
    for fit in fits:
        lines.append(f"The {fit.pack} pack suits it.")
        for ours, theirs in (fit.terms | fit.columns).items():
            doubt = " (a guess)" if ours in fit.guessed else ""
            lines.append(f'  Its "{ours}" is taken to be your "{theirs}"{doubt}.')
        lines += [f"  It still needs a {need.label}." for need in fit.unmet]
    if not fits:
        lines.append("No built-in pack has columns like these. Write your game's actions on the page House Rules.")
    return "\n".join(lines)


def _next_steps(path: Path, answers: Answers) -> str:
    option = "" if path == Path("config.toml") else f" --config {shlex.quote(str(path))}"
    accounts = "" if answers.blog_user and answers.wiki_user else "put the bot's accounts in the config, "
    return f"""
Wrote {path}, in advise mode, with the packs {", ".join(answers.packs)}. Next:
  1. See what the bot would do, with no account. For recent moves, switch on `since` in {path.name} first.
       nomicbot run --dry-run{option}
  2. To go on, {accounts}set NOMICBOT_BLOG_PASSWORD and NOMICBOT_WIKI_PASSWORD, and check:
       nomicbot doctor --write-test{option}
  3. Start the bot. docs/running.md covers accounts, cron and backups.
       nomicbot run{option}"""
