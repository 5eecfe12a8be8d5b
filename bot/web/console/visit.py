"""One request: the game as of its last poll, and who is asking."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from flask import abort, g, redirect, request, url_for
from werkzeug import Response

from bot.audit.following import Past
from bot.game.view import GameView
from bot.service.console.background import Background
from bot.service.console.player import Moves
from bot.service.console.visitors import GUEST, Visitor, visitor_with
from bot.service.startup import open_view
from bot.web.console.guards import Rate


@dataclass
class Console:
    """What lasts from one request to the next."""

    config: Path
    codes: Rate
    pasts: dict[object, Past] = field(default_factory=dict)  # by each dynasty's origin
    moves: dict[str, Background[Moves]] = field(default_factory=dict)  # by player


@dataclass
class ConsoleVisit:
    console: Console
    token: str  # the browser's. A page that sets another has it sent.
    form: str = ""  # the id of the form that was sent, once its stamp is checked
    opened: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def view(self) -> GameView:
        return self.opened.enter_context(open_view(self.console.config))

    @cached_property
    def visitor(self) -> Visitor:
        return visitor_with(self.view, self.token) if self.token else GUEST

    def form_key(self, form: str = "") -> str:
        """Names a form, by default the one that was sent, for this browser alone."""
        return f"{self.token}|{form or self.form}"

    def past_of(self, view: GameView) -> Past:
        return self.console.pasts.setdefault(view.origin, Past())


def visit() -> ConsoleVisit:
    current: ConsoleVisit = g.visit
    return current


def only_for(has_right: Callable[[Visitor], bool], whom: str) -> Callable[[], Response | None]:
    """A check to run before each request for a group of pages."""

    def check() -> Response | None:
        visitor = visit().visitor
        if has_right(visitor):
            return None
        if visitor.name:
            abort(403, f"That is only for {whom}, and you are signed in as {visitor.name} ({visitor.role}).")
        if request.method == "POST":
            abort(403, "You are no longer signed in, so nothing was done.")
        return see("sign_in.page")

    return check


def see(page: str, **values: str) -> Response:
    """A form ends in this, so that reloading the page repeats nothing."""
    return redirect(url_for(page, **values), 303)  # type: ignore[arg-type]
