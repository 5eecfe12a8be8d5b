"""`nomicbot doctor`: every check in turn, going on past failures. It works on a ledger in memory."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.config.dynasties import GameFiles
from bot.config.model import Config
from bot.config.packs import Packs
from bot.engine.hidden import STANDING
from bot.engine.ruling import Change
from bot.engine.state import when
from bot.errors import Trouble
from bot.game.history import NOW, ORIGIN
from bot.game.old_house_rules import LEFT_BEHIND
from bot.game.orders import with_chosen_mode
from bot.game.services import Services
from bot.game.term_renames import RENAMED
from bot.game.view import GameView
from bot.ledger.database import trouble_with
from bot.ledger.ledger import Ledger
from bot.service.moved_pages import is_moved_tracker
from bot.service.poll import read_wiki
from bot.service.startup import ledger_path, load_config, open_blog, open_wiki
from bot.setup.addresses import find_blog, find_wiki
from bot.setup.check_beacon import check_beacon
from bot.setup.check_blog import BlogSeen, check_commenting, check_reading
from bot.setup.check_game import check_game, no_page
from bot.setup.check_names import check_officers, check_players
from bot.setup.check_wiki import check_links, check_rights, check_stale_save, check_stop
from bot.setup.checklist import Checklist
from bot.setup.needs import rows_in
from bot.setup.template import assignment
from bot.sites.protocols import Blog, LoginFailed, SiteError, Wiki
from parsers.names import fold
from parsers.tracker import Address

_NOTICEABLE_SKEW = timedelta(seconds=10)
_HARMFUL_SKEW = timedelta(minutes=1)


def examine(out: Checklist, path: Path, *, write_test: bool) -> None:
    out.heading("Config")
    config, packs = None, Packs([], {})
    try:
        config = GameFiles(path).config()
        packs = load_config(path)[1]
        out.ok(f"{path} loads: {config.game.mode} mode, with {', '.join(config.game.packs) or 'no packs'}.")
    except Trouble as trouble:
        out.fail(str(trouble))
        out.skip("What the packs need is not checked." if config else "Everything else needs the config.")
    if config is None:
        return
    with closing(Ledger()) as scratch:
        _Doctor(out, config, packs, scratch).examine(ledger_path(config, path), write_test)


class _Doctor:
    def __init__(self, out: Checklist, config: Config, packs: Packs, scratch: Ledger) -> None:
        self._out, self._config = out, config
        # With no margin and no `since`, the sites' horizons are their clocks, and pages are read as they are now.
        changes = {"bot": {"margin": timedelta()}, "game": {"since": None}, "upkeep": {"check_edits": True}}
        present = config.model_copy(
            update={name: getattr(config, name).model_copy(update=keys) for name, keys in changes.items()}
        )
        self._blog, self._wiki = open_blog(present), open_wiki(present)
        self._services = Services(present, packs, self._blog.adapter, self._wiki, scratch)
        self._is_first_run = False

    def examine(self, ledger: Path, write_test: bool) -> None:
        out, config = self._out, self._config
        with out.attempt():
            self._check_ledger(ledger)
        out.heading("Blog")
        seen = self._check_blog()
        out.heading("Wiki")
        skew = self._check_wiki(write_test)
        if seen and skew is not None:
            out.heading("Clocks")
            _check_clocks(out, seen.skew, skew)
        check_beacon(out, config)
        out.heading("Game")
        with out.attempt():
            check_officers(out, config, seen, None if skew is None else self._wiki)
        if skew is None:
            out.skip("The tracker and the rules need the wiki.")
            return
        with out.attempt():
            self._check_pages(seen)

    def _check_ledger(self, path: Path) -> None:
        out, game = self._out, self._config.game
        if not os.path.isdir(path.parent):  # noqa: PTH112 - Path.is_dir raises where the folder may not be entered
            out.fail(f"There is no folder {path.parent} for the ledger.", "Make it, or change `ledger` under [bot].")
            return
        origin, is_moved, is_there = None, False, os.path.lexists(path)
        if not os.access(path.parent, os.W_OK | os.X_OK) or (is_there and not os.access(path, os.R_OK | os.W_OK)):
            out.fail(f"The ledger {path} cannot be written.", "Let this user write both the file and its folder.")
            return
        if is_there:
            try:
                with closing(Ledger(path, "read")) as ledger:
                    ledger.require_whole()
                    origin, reached = ledger.get(ORIGIN), ledger.get(NOW)
                    is_moved = is_moved_tracker(ledger, self._wiki, game.tracker)
                    _copy_choices(ledger, self._services.ledger)
                    mode = with_chosen_mode(self._config, ledger).game.mode
            except sqlite3.Error as error:
                raise trouble_with(path, error) from None
            if mode != game.mode:
                out.ok(f"The game has chosen {mode} mode, which holds until `mode` is next edited in the config.")
        self._is_first_run = origin is None
        if origin is None:
            out.ok(f"The first run will start the ledger {path}.")
        elif is_moved:
            out.ok(f'The tracker "{origin.tracker}" has been moved to "{game.tracker}", and the next run follows it.')
        elif fold(origin.tracker) != fold(game.tracker):
            fix = "A new dynasty takes a new ledger: name another file as `ledger` under [bot]."
            out.fail(f'The ledger {path} belongs to the tracker "{origin.tracker}", not "{game.tracker}".', fix)
        else:
            out.ok(f"The ledger {path} is this tracker's, and has reached {when(reached or origin.since)}.")
            if game.since and game.since != origin.since:
                out.warn(f"`since` counts only on the first run, which fixed it at {when(origin.since)}.", "Remove it.")

    def _check_blog(self) -> BlogSeen | None:
        out, blog = self._out, self._config.blog
        try:
            seen = check_reading(out, self._config, self._blog)
        except SiteError as error:
            found = None
            with suppress(Trouble):
                found = find_blog(blog.url)
            if found and (found.kind, found.url) != (blog.kind, blog.url):
                lines = f"{assignment('kind', found.kind)}\n{assignment('url', found.url)}"
                out.fail(f"{str(error).partition('; ')[0].rstrip('.')}.", f"Try these under [blog]:\n{lines}")
            else:
                out.trouble(error)
            out.skip("The login needs a blog that can be read.")
            return None
        if self._logs_in("blog", blog.user, self._blog.adapter):
            with out.attempt():
                check_commenting(out, self._config, self._blog, seen)
        return seen

    def _check_wiki(self, write_test: bool) -> timedelta | None:
        """How far ahead of this machine the wiki's clock is, or None if the wiki cannot be read."""
        out, api = self._out, self._config.wiki.api
        try:
            asked = datetime.now(UTC)
            skew = self._wiki.latest([]).horizon - asked
        except SiteError as error:
            found = api
            with suppress(Trouble):
                found = api if isinstance(error, LoginFailed) else find_wiki(api.removesuffix("/api.php")).api
            if found == api:
                out.trouble(error)
            else:
                out.fail(f"The wiki's API is not at {api}.", f"Put this under [wiki]: {assignment('api', found)}")
            return None
        out.ok(f"{api} answers as a MediaWiki.")
        with out.attempt():
            is_in = self._logs_in("wiki", self._config.wiki.user, self._wiki)
            if is_in:
                check_rights(out, self._services, self._wiki)
            may_write = bool(self._config.wiki.user) and check_stop(out, self._services)
            if not write_test:
                out.skip(f"Saving is tried only with --write-test, on {self._services.own_page('Sandbox')}.")
            elif is_in and may_write:
                check_stale_save(out, self._services)
                check_links(out, self._services)
            else:
                out.skip("The write test needs a bot that may write.")
        return skew

    def _logs_in(self, name: str, user: str, site: Blog | Wiki) -> bool:
        if not user:
            fix = f"Ask for one (docs/running.md says how), and set `user` under [{name}]. A dry run needs none."
            self._out.fail(f"The bot has no account on the {name}.", fix)
            return False
        try:
            site.log_in()
        except SiteError as error:
            self._out.trouble(error)
            if name == "wiki" and "@" not in user:
                self._out.warn(f'A bot password\'s user name looks like "{user}@referee".', "See Special:BotPasswords.")
            return False
        self._out.ok(f"The bot can log in as {user}.")
        return True

    def _check_pages(self, seen: BlogSeen | None) -> None:
        out, tracker = self._out, self._config.game.tracker
        if tracker not in self._wiki.latest([tracker]).ids:
            out.fail(no_page(self._wiki, tracker), "Correct `tracker` under [game]. Capitals matter.")
            return
        for author in [*seen.authors, *seen.roster] if seen else ():
            self._services.ledger.see_account(author)  # they tell which table is the players'
        view = read_wiki(self._services)
        check_game(out, view, self._wiki)
        if seen and (rows := rows_in(view.tracker.current, view.rulebook.rules.players_table or "")):
            check_players(out, self._config, seen, rows)
        if self._is_first_run and (since := self._config.game.since):
            self._check_since(view, since)

    def _check_since(self, view: GameView, since: datetime) -> None:
        tracker = self._config.game.tracker
        later = self._wiki.history(tracker, self._wiki.read(tracker, since).id)
        if own := [revision for revision in later if view.tracker.ref_in(revision)]:
            self._out.fail(
                f"The bot edited the tracker as late as {when(own[-1].time)}, but its ledger is not here.",
                "Restore the ledger from a backup, or take `since` out of [game] to start afresh.",
            )
        elif since < view.now:
            self._out.warn(
                f"The first real run will reply to every move made since {when(since)}.",
                "If `since` was only for a dry run, take it out of [game].",
            )
        else:
            self._out.ok(f"The bot will rule on nothing before {when(since)}.")


def _copy_choices(ledger: Ledger, scratch: Ledger) -> None:
    """What the game has been told since it began, and the checks would be wrong without."""
    scratch.put(RENAMED, ledger.get(RENAMED) or [])
    scratch.put(LEFT_BEHIND, ledger.get(LEFT_BEHIND) or [])
    scratch.cells.apply(Change(Address(STANDING, post, ""), None, post) for post in ledger.cells.rows(STANDING))


def _gap(ahead: timedelta) -> str:
    """Such as "40 s behind" or "9 days ahead of"."""
    seconds, side = abs(ahead).total_seconds(), "ahead of" if ahead > timedelta() else "behind"
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit} {side}"
    return f"{seconds:.0f} s {side}"


def _check_clocks(out: Checklist, blog: timedelta, wiki: timedelta) -> None:
    """Each is how far that site's clock is ahead of this machine's."""
    if abs(blog - wiki) <= _NOTICEABLE_SKEW:
        out.ok(f"The blog and the wiki agree on the time to within {_NOTICEABLE_SKEW.seconds} s.")
    else:
        note = out.fail if abs(blog - wiki) > _HARMFUL_SKEW else out.warn
        note(
            f"The blog's clock is {_gap(blog - wiki)} the wiki's, so moves and hand edits may be taken out of order.",
            f"Ask the admin of the {'blog' if abs(blog) > abs(wiki) else 'wiki'} to set its clock.",
        )
    if abs(nearer := min(blog, wiki, key=abs)) > _HARMFUL_SKEW:
        out.warn(f"This machine's clock is {_gap(-nearer)} the sites'. Private orders are timed by it.", "Set it.")
    else:
        out.ok("This machine's clock is right.")
