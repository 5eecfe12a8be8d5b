"""Starting a visit, and serving it on loopback."""

import errno
import logging
import os
import socket
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, make_server

from bot.config.packs import BUILT_IN
from bot.demo.samples import sample_game
from bot.errors import UsageError
from bot.replay.case import read_cases
from bot.web.playground.app import create_app
from bot.web.playground.playthrough import Playthrough
from bot.web.playground.visit import Visit

HOST = "127.0.0.1"


def first_visit(pack_or_file: str) -> Visit:
    path = Path(pack_or_file)
    if pack_or_file.lower() in BUILT_IN or not (path.suffix or len(path.parts) > 1 or os.path.lexists(path)):
        return Visit(Playthrough(sample_game(pack_or_file), with_steps=False))
    cases = read_cases(path)
    return Visit(Playthrough(cases[0]), cases)


def open_server(visit: Visit, port: int) -> BaseWSGIServer:
    """Listening already, but answering only once it is told to serve."""
    try:
        # Werkzeug would bind the port itself, but ends the process if it cannot.
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise UsageError(f"Port {port} {cause}. Choose another with --port, or any free one with --port 0.") from None
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listener:
        return make_server(HOST, listener.getsockname()[1], create_app(visit), threaded=True, fd=listener.fileno())
