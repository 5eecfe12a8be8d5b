"""From a config file to a referee."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.config.model import Config, read_config
from bot.config.packs import Packs, load_packs
from bot.cycle.context import Cycle
from bot.cycle.referee import Referee
from bot.errors import Trouble, UsageError
from bot.ledger.database import trouble_with
from bot.ledger.ledger import Ledger
from bot.sites.protocols import Blog, Wiki

_TURN_WAIT_SECONDS = 600


def load_config(path: Path) -> tuple[Config, Packs]:
    config, file = read_config(path)

    def complain(keys: tuple[str, ...], cause: str) -> str:
        return file.complaint(("game", "packs") if keys == ("packs",) else ("packs", *keys), cause)

    return config, load_packs(config.game.packs, config.packs, path.parent, complain)


def ledger_path(config: Config, config_path: Path) -> Path:
    return config_path.parent / config.bot.ledger.expanduser()


def has_ledger(config_path: Path) -> bool:
    path = ledger_path(read_config(config_path)[0], config_path)
    return path.exists() and path.stat().st_size > 0


def open_wiki(config: Config) -> Wiki:
    from bot.sites.mediawiki.adapter import MediaWiki

    return MediaWiki(
        config.wiki.api,
        config.wiki.user,
        os.environ.get("NOMICBOT_WIKI_PASSWORD"),
        strict_saves=config.wiki.strict_saves,
        allow_http=config.wiki.allow_http,
        timeout=config.bot.timeout.total_seconds(),
        margin=config.bot.margin.total_seconds(),
    )


def open_blog(config: Config) -> Blog:
    blog, timeout, margin = config.blog, config.bot.timeout.total_seconds(), config.bot.margin.total_seconds()
    password = os.environ.get("NOMICBOT_BLOG_PASSWORD")
    if blog.kind == "wordpress":
        from bot.sites.wordpress.adapter import WordPress

        return WordPress(blog.url, blog.user, password, allow_http=blog.allow_http, timeout=timeout, margin=margin)
    from bot.sites.blognomic.adapter import BlogNomic

    return BlogNomic(
        blog.url,
        blog.user,
        password,
        selectors=blog.selectors,
        allow_http=blog.allow_http,
        timeout=timeout,
        margin=margin,
    )


@contextmanager
def open_referee(config_path: Path, *, copy: bool = False) -> Iterator[Referee]:
    """With `copy`, the referee works on a copy of the ledger in memory, and the file is left as it is."""
    config, packs = load_config(config_path)
    blog, wiki, path = open_blog(config), open_wiki(config), ledger_path(config, config_path)
    ledger = Ledger(path, copy=copy)
    try:
        yield Referee(config, packs, blog, wiki, ledger)
    except sqlite3.Error as error:
        raise trouble_with(path, error) from None
    finally:
        ledger.close()


@contextmanager
def _lock(ledger: Path | None, suffix: str, wait: float, busy: str) -> Iterator[None]:
    assert ledger, "only a ledger in a file is shared"
    lock = FileLock(f"{ledger.resolve()}.{suffix}", timeout=wait)
    try:
        lock.acquire()
    except Timeout:
        raise Trouble(busy) from None
    except OSError as error:
        raise UsageError(f"Cannot make a lock file beside the ledger {ledger}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def sole_runner(referee: Referee) -> AbstractContextManager[None]:
    """Held for the whole of `run`."""
    path = referee.ledger.path
    return _lock(path, "lock", 0, f"Another nomicbot is already running with the ledger {path}.")


@contextmanager
def turn(referee: Referee) -> Iterator[None]:
    """Held for one poll or one command, so that commands can be given while `run` is running."""
    with _lock(referee.ledger.path, "turn", _TURN_WAIT_SECONDS, "The bot is busy catching up. Try again later."):
        try:
            yield
        finally:
            with suppress(sqlite3.Error):  # as on a full disk; the log still has everything
                referee.ledger.consolidate()


@contextmanager
def open_for_orders(config_path: Path) -> Iterator[Referee]:
    """A referee whose turn it is, for a command that changes a game. A game that has not begun is left no file."""
    with open_referee(config_path, copy=not has_ledger(config_path)) as referee:
        Cycle(referee)  # refuses a game that has not begun
        with turn(referee):
            yield referee
