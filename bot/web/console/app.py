"""The console's pages, put together behind its guards."""

from datetime import datetime, timedelta
from pathlib import Path

from flask import Flask, Response, g, render_template, request
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge, ServiceUnavailable

from bot.engine.state import when
from bot.errors import Trouble, log
from bot.ledger.sign_ins import FORM_LASTS, SIGN_IN_LASTS
from bot.service.private_orders import MAX_ORDER
from bot.web.console import desk, player, public, sign_in
from bot.web.console.guards import Door, Rate, form_of, new_stamp
from bot.web.console.visit import Console, ConsoleVisit, visit
from bot.web.shared.site import new_app

MAX_FORM_BYTES = 32_000
_MINUTE = timedelta(minutes=1)


def create_app(config: Path, address: str) -> Flask:
    """`address` is where people open it."""
    app, door = new_app(__name__, MAX_FORM_BYTES), Door(address)
    console = Console(config, codes=Rate(10, 10 * _MINUTE, "codes"))
    requests, forms = Rate(300, _MINUTE, "pages"), Rate(30, _MINUTE, "forms")
    app.jinja_env.globals |= {"visit": visit, "stamp": lambda: new_stamp(visit().token), "max_order": MAX_ORDER}
    app.jinja_env.filters |= {"when": when, "to_the_minute": _to_the_minute, "web_address": _web_address}
    for pages in (public.pages, sign_in.pages, player.pages, desk.pages):
        app.register_blueprint(pages)

    @app.before_request
    def begin() -> None:
        g.visit = ConsoleVisit(console, door.token)
        if request.endpoint in ("static", "shared.static"):  # even a refusal has the look
            return
        door.admit()
        requests.count(request.remote_addr or "")
        if request.method == "POST":
            g.is_from_here = True
            visit().form = form_of(request.form.get("stamp", ""), door.token, FORM_LASTS)
            forms.count(visit().visitor.name or request.remote_addr or "")

    @app.after_request
    def finish(response: Response) -> Response:
        if visit().token != door.token:
            door.give(response, visit().token, SIGN_IN_LASTS)
        if door.is_https:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        return response

    @app.teardown_request
    def close_game(error: BaseException | None) -> None:
        visit().opened.close()

    app.register_error_handler(Exception, _refusal)
    return app


def _to_the_minute(time: datetime) -> str:
    return when(time.replace(second=0))


def _web_address(url: str) -> str:
    """A link that came from the blog may be anything."""
    return url if url.lower().startswith(("https://", "http://")) else ""


def _refusal(error: Exception) -> Response:
    """The cause of a failure may name a file or quote a secret, so only the log has it."""
    if isinstance(error, RequestEntityTooLarge):
        error.description = f"That is too long, so nothing was done. An order may have {MAX_ORDER:,} characters."
        g.is_from_here = False
    elif isinstance(error, Trouble):
        log.warning("The console cannot show %s. %s", request.endpoint, error)
        error = ServiceUnavailable("The bot cannot open its game just now, as when a dynasty is about to begin.")
    elif not isinstance(error, HTTPException):
        log.error("The console failed at %s.", request.endpoint, exc_info=error)
        error = InternalServerError("This page failed. The game goes on, and the bot's log has the cause.")
    assert isinstance(error, HTTPException)
    typed = request.form.get("words", "") if g.get("is_from_here") else ""
    page = render_template("refusal.html", error=error, typed=typed)
    return Response(page, error.code, error.get_headers())
