"""Starting a visit, and serving it on loopback."""

import errno
import logging
import os
import socket
from pathlib import Path

from werkzeug.serving import BaseWSGIServer, make_server

from bot.demo.samples import SAMPLES
from bot.errors import UsageError
from bot.replay.case import read_cases
from bot.web.playground.app import create_app
from bot.web.playground.new_games import fresh_game, loaded_game
from bot.web.playground.visit import Visit

HOST = "127.0.0.1"


def first_visit(pack_or_file: str) -> Visit:
    path = Path(pack_or_file)
    if pack_or_file.lower() in SAMPLES or not (path.suffix or len(path.parts) > 1 or os.path.lexists(path)):
        return Visit(fresh_game(pack_or_file))
    cases = read_cases(path)
    return Visit(loaded_game(cases[0]), cases)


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
