"""Serving the console beside the polls. It has a process of its own, so no page can hold one up or bring it down."""

import logging
import multiprocessing
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from bot.config.model import ConsoleConfig, read_config
from bot.errors import UsageError, log

_THREADS = 8  # a command holds one while it waits for its turn
_RESTART_SECONDS = 5
_MAX_BODY_BYTES = 1_000_000  # up to this, the console's own page explains a refusal


@contextmanager
def serving(config: Path, start_logging: Callable[[], None]) -> Iterator[None]:
    """`start_logging` is called in the new process."""
    settings = read_config(config)[0].console
    assert settings, "the console is on"
    processes = multiprocessing.get_context("spawn")
    stopped, stop = processes.Pipe(duplex=False)

    def keep_up(listener: socket.socket) -> None:
        while True:
            process = processes.Process(target=_serve, args=(config, settings, listener, stopped, start_logging))
            process.start()
            wait([process.sentinel, stopped])
            process.kill()  # like a poll, a command loses nothing by that
            process.join()
            if stopped.poll(_RESTART_SECONDS):
                return
            log.error("The console had stopped, and is started again.")

    with _listen(settings) as listener, stopped:
        keeper = Thread(target=keep_up, args=(listener,))
        keeper.start()
        log.info("The console is at %s.", settings.address)
        try:
            yield
        finally:
            stop.close()
            keeper.join()


def _listen(settings: ConsoleConfig) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise UsageError(
            f"The console cannot listen on {settings.host}, port {settings.port}: {cause}. "
            "Change `host` or `port` under [console]."
        ) from None


def _serve(
    config: Path,
    settings: ConsoleConfig,
    listener: socket.socket,
    stopped: Connection,
    start_logging: Callable[[], None],
) -> None:
    def end_with_the_bot() -> None:
        wait([stopped])  # the pipe closes even if the bot is killed
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches both processes, and is the bot's to act on
    Thread(target=end_with_the_bot, daemon=True).start()
    start_logging()
    # The process that polls has no use for these.
    import waitress  # noqa: PLC0415

    from bot.web.console.app import create_app  # noqa: PLC0415

    logging.getLogger("waitress").setLevel(logging.ERROR)
    waitress.serve(
        create_app(config, settings.address),
        sockets=[listener],
        threads=_THREADS,
        ident="nomicbot",
        url_prefix=urlsplit(settings.address).path,
        max_request_body_size=_MAX_BODY_BYTES,
        channel_timeout=30,
        # Only the proxy should be able to reach the port. Its word gives the scheme, and whose rate to limit.
        trusted_proxy="*",
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
    )
