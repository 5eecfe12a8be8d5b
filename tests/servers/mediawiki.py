"""A real MediaWiki, and what its human users do to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import requests

from tests.servers.throwaway import ThrowawayServer

if TYPE_CHECKING:
    from bot.sites.mediawiki.adapter import MediaWiki


class MediaWikiServer(ThrowawayServer):
    """The humans are Admin, Alice, Bob and Carol."""

    script = "mediawiki.sh"
    needs: ClassVar = {"mediawiki": os.environ.get("MW_HOME", "/usr/share/mediawiki"), "php-cli": "php"}
    user = "RefBot@referee"
    password = "0123456789abcdefghijklmnopqrstuv"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.api = f"{self.url}/api.php"
        self._sessions: dict[str, requests.Session] = {}

    def adapter(self, **options: Any) -> "MediaWiki":
        from bot.sites.mediawiki.adapter import MediaWiki

        return MediaWiki(self.api, **{"user": self.user, "password": self.password, "margin": 0.0, **options})

    def edit(self, title: str, text: str, user: str = "Alice", summary: str = "") -> int | None:
        """The new revision's id, or None if nothing changed."""
        return self.act(user, "edit", title=title, text=text, summary=summary)["edit"].get("newrevid")

    def text(self, title: str) -> str:
        pages = self.ask("query", titles=title, prop="revisions", rvprop="content", rvslots="main")["query"]["pages"]
        return pages[0]["revisions"][0]["slots"]["main"]["content"]

    def ask(self, action: str, **parameters: Any) -> dict[str, Any]:
        """Any API call that needs no login."""
        return self._call(requests, action, **parameters)

    def act(self, user: str, action: str, /, **parameters: Any) -> dict[str, Any]:
        """Any API write, as a human: `act("Admin", "delete", title=...)`."""
        session = self._sessions.setdefault(user, requests.Session())
        status = self._call(session, "query", meta="tokens|userinfo", type="csrf|login")["query"]
        if status["userinfo"]["name"] != user:
            token = status["tokens"]["logintoken"]
            self._call(session, "login", lgname=user, lgpassword="throwaway-wiki-pass", lgtoken=token)
            status = self._call(session, "query", meta="tokens")["query"]
        return self._call(session, action, token=status["tokens"]["csrftoken"], assertuser=user, **parameters)

    def set_clock(self, now: datetime | None) -> None:
        """Freeze the wiki's clock at a UTC time, or let it run again."""
        if now:
            (self.folder / "now").write_text(f"{now:%Y%m%d%H%M%S}")
        else:
            (self.folder / "now").unlink(missing_ok=True)

    @contextmanager
    def settings(self, php: str) -> Iterator[None]:
        """Extra lines of LocalSettings.php for a while."""
        extra = self.folder / "extra.php"
        extra.write_text(f"<?php {php}")
        try:
            yield
        finally:
            extra.unlink()

    def _call(self, session: Any, action: str, /, **parameters: Any) -> dict[str, Any]:
        form = {"action": action, "format": "json", "formatversion": 2, **parameters}
        reply = session.post(self.api, data=form, timeout=60).json()
        if "error" in reply:
            raise RuntimeError(f"The wiki refused {action}: {reply['error']}")
        return reply
