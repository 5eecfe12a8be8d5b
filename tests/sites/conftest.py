from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from bot.sites.embedded.memory import Clock, MemoryBlog


@pytest.fixture
def clock() -> Clock:
    return Clock(datetime(2024, 3, 4, 10, 0, 20, tzinfo=UTC))


@pytest.fixture
def server(clock) -> Iterator[BlogServer]:
    with BlogServer(MemoryBlog(clock)) as running:
        yield running


@pytest.fixture
def connect(server, clock):
    """Makes adapters for the embedded blog, whose sleeping moves its clock."""

    def adapter(**options) -> BlogNomic:
        defaults = {"user": "RefBot", "password": server.password, "margin": 0}
        return BlogNomic(server.url, sleep=lambda pause: clock.advance(timedelta(seconds=pause)), **defaults | options)

    return adapter


@pytest.fixture
def title() -> str:
    """A wiki page that no other test uses."""
    return f"Quiet Village {uuid4().hex[:8]}"
