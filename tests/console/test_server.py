"""The console's own process. It has the real adapters, so only pages that ask no site are opened."""

import multiprocessing
import socket
from multiprocessing.connection import wait

import pytest
import requests

from bot.cli.terminal import start_logging
from bot.errors import UsageError
from bot.web.console import server


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def test_a_port_that_is_in_use_is_named(game, taken):
    port = taken.getsockname()[1]
    game.configure(console={"port": port})
    with pytest.raises(UsageError, match=f"port {port}: .*in use"), server.serving(game.path, start_logging):
        pass


def test_behind_a_proxy_it_needs_https_comes_back_if_killed_and_ends_with_the_bot(game, taken, monkeypatch):
    port = taken.getsockname()[1]
    taken.close()
    game.configure(console={"port": port, "url": "https://console.invalid/camp"})
    monkeypatch.setattr(server, "_RESTART_SECONDS", 0)

    def get(scheme):
        headers = {"Host": "console.invalid", "X-Forwarded-Proto": scheme, "X-Forwarded-For": "192.0.2.1"}
        return requests.get(f"http://127.0.0.1:{port}/camp/sign-in", headers=headers, timeout=120)

    with server.serving(game.path, start_logging):
        assert get("http").status_code == 403
        (process,) = multiprocessing.active_children()
        process.kill()
        wait([process.sentinel])
        page = get("https")
        assert 'action="/camp/sign-in"' in page.text and 'href="/camp/shared/look.css"' in page.text
        assert "Secure" in page.headers["Set-Cookie"]
    assert multiprocessing.active_children() == []
    with pytest.raises(requests.ConnectionError):
        get("https")
