"""From a config file to a game's services, with the ledger's locks."""

import hashlib
import os
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from bot.config.dynasties import GameFiles
from bot.config.model import Config
from bot.config.packs import Packs, load_packs
from bot.errors import Declined, Trouble, UsageError
from bot.game.services import Services
from bot.game.view import GameView
from bot.ledger.database import Access, trouble_with
from bot.ledger.ledger import Ledger
from bot.sites.blog_kind import BlogKind, BlogSettings
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.registry import blog_kind

_TURN_WAIT_SECONDS = 600


def load_config(path: Path) -> tuple[Config, Packs]:
    """The config, with the choices of the present dynasty."""
    files = GameFiles(path)
    config = files.config()
    return config, packs_of(files, config)


def packs_of(files: GameFiles, config: Config) -> Packs:
    def complain(keys: tuple[str, ...], cause: str) -> str:
        return files.file.complaint(("game", "packs") if keys == ("packs",) else ("packs", *keys), cause)

    return load_packs(config.game.packs, config.packs, files.file.path.parent, complain)


def ledger_path(config: Config, config_path: Path) -> Path:
    return config_path.parent / config.bot.ledger.expanduser()


def has_ledger(config_path: Path) -> bool:
    path = ledger_path(GameFiles(config_path).config(), config_path)
    return path.exists() and path.stat().st_size > 0


def open_wiki(config: Config) -> MediaWiki:
    return MediaWiki(
        config.wiki.api,
        config.wiki.user,
        os.environ.get("NOMICBOT_WIKI_PASSWORD"),
        strict_saves=config.wiki.strict_saves,
        allow_http=config.wiki.allow_http,
        contact=config.bot.contact,
        timeout=config.bot.timeout.total_seconds(),
        margin=config.bot.margin.total_seconds(),
    )


def open_blog(config: Config) -> BlogKind:
    blog = config.blog
    settings = BlogSettings(
        blog.url,
        blog.user,
        os.environ.get("NOMICBOT_BLOG_PASSWORD"),
        selectors=blog.selectors,
        contact=config.bot.contact,
        allow_http=blog.allow_http,
        timeout=config.bot.timeout.total_seconds(),
        margin=config.bot.margin.total_seconds(),
    )
    return blog_kind(blog.kind)(settings)


@contextmanager
def open_services(config_path: Path, access: Access = "write", closed: str | None = None) -> Iterator[Services]:
    """For the present dynasty, or for the one whose `closed` ledger has that name."""
    files = GameFiles(config_path)
    config = files.config(closed)
    packs = packs_of(files, config)
    blog, wiki, path = open_blog(config).adapter, open_wiki(config), ledger_path(config, config_path)
    ledger = Ledger(path, access)
    try:
        yield Services(config, packs, blog, wiki, ledger, machine_clock=_now, copy_id=_copy_id(path), home=files.home)
    except sqlite3.Error as error:
        raise trouble_with(path, error) from None
    finally:
        ledger.close()


def _now() -> datetime:
    return datetime.now(UTC)


def _copy_id(ledger: Path) -> str:
    """The same for a backup that is restored in place. It is published, so it names neither machine nor path."""
    return hashlib.sha256(os.fsencode(f"{socket.gethostname()}:{ledger.resolve()}")).hexdigest()[:16]


@contextmanager
def open_view(config_path: Path, ledger: str | None = None) -> Iterator[GameView]:
    """The game as of the last poll, or a closed `ledger`'s. It needs no network, no password and no lock."""
    with open_services(config_path, "read", ledger) as services:
        yield GameView(services, offline=True)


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


def sole_runner(services: Services) -> AbstractContextManager[None]:
    """Held for the whole of `run`."""
    path = services.home or services.ledger.path
    return _lock(path, "lock", 0, f"Another nomicbot is already running with the ledger {path}.")


@contextmanager
def turn(services: Services) -> Iterator[None]:
    """Held for one poll or one command, so that commands can be given while `run` is running."""
    home = services.home or services.ledger.path
    with _lock(home, "turn", _TURN_WAIT_SECONDS, "The bot is busy catching up. Try again later."):
        try:
            yield
        finally:
            with suppress(sqlite3.Error):  # as on a full disk; the log still has everything
                services.ledger.consolidate()


@contextmanager
def open_for_orders(config_path: Path) -> Iterator[Services]:
    """Take a turn, for a command that changes a game. A game that has not begun is left no file."""
    with open_services(config_path, "write" if has_ledger(config_path) else "copy") as services:
        GameView(services)  # refuses a game that has not begun
        with turn(services):
            if services.ledger.path != ledger_path(GameFiles(config_path).config(), config_path):
                raise Declined("The dynasty has just changed, so the command was not carried out.")
            yield services
