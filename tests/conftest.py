"""Real servers for the tests that ask for them, and quick, repeatable property tests."""

import os
from collections.abc import Iterator
from typing import TypeVar

import pytest
from hypothesis import HealthCheck, settings

from tests.servers.mediawiki import MediaWikiServer
from tests.servers.throwaway import ThrowawayServer
from tests.servers.wordpress import WordPressServer

Server = TypeVar("Server", bound=ThrowawayServer)

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def serve(kind: type[Server], folders: pytest.TempPathFactory) -> Iterator[Server]:
    if missing := kind.missing():
        reason = f"needs these Debian packages: {' '.join(missing)}"
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)
    # A short name, since MariaDB's socket is in there and such paths may have only 107 bytes.
    with kind(folders.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory: pytest.TempPathFactory) -> Iterator[MediaWikiServer]:
    """Shared by a worker's tests, so each should use page titles of its own."""
    yield from serve(MediaWikiServer, tmp_path_factory)


@pytest.fixture(scope="session")
def wordpress_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[WordPressServer]:
    yield from serve(WordPressServer, tmp_path_factory)


@pytest.fixture(scope="module")
def wordpress(wordpress_server: WordPressServer) -> WordPressServer:
    """Shared by a file's tests, so each will see the posts of those before it."""
    wordpress_server.empty()
    return wordpress_server
