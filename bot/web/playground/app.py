"""The playground's addresses. A form changes the visit and redirects, so reloading a page repeats nothing."""

from collections.abc import Callable
from threading import Lock

from flask import Flask, abort, redirect, render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from bot.config.files import MAX_FILE_BYTES
from bot.demo.samples import SAMPLES
from bot.engine.state import when
from bot.errors import Trouble
from bot.web.playground.actions import ACTIONS, games
from bot.web.playground.drafts import Form
from bot.web.playground.guards import guard
from bot.web.playground.page import game_page
from bot.web.playground.saving import case_file
from bot.web.playground.visit import Visit
from bot.web.shared.site import new_app, typed_form


def create_app(visit: Visit) -> Flask:
    app, lock = new_app(__name__, MAX_FILE_BYTES), Lock()
    app.jinja_env.filters["dated"] = lambda time: f"{time:%a} {when(time)}"
    guard(app)
    last_sent: tuple[str, Form] | None = None

    def attempt(action: Callable[[Form], None]) -> None:
        """If it is refused, the next page has the complaint. Each page has its own `stamp`, so a repeat is a slip."""
        nonlocal last_sent
        form = typed_form()
        with lock:
            if "stamp" in form and (request.path, form) == last_sent:
                return
            last_sent, visit.error, visit.note = (request.path, form), "", ""
            try:
                action(form)
            except Trouble as trouble:
                visit.error = str(trouble)
            except Exception as error:
                app.logger.exception("An action failed.")
                visit.error = f"An unexpected {type(error).__name__} stopped that: {error}."

    @app.get("/")
    def show_game() -> str:
        with lock:
            return render_template("game.html", **game_page(visit))

    @app.post("/<name>")
    def act(name: str) -> Response:
        action = ACTIONS.get(name) or abort(404)

        def go_on(form: Form) -> None:
            visit.take_up(form)
            action(visit, form)

        attempt(go_on)
        return redirect("/games" if name == "leave" and not visit.error else "/", 303)

    @app.get("/case.toml")
    def save_case() -> Response:
        with lock:
            text = case_file(visit.game)
        return Response(text, mimetype="application/toml", headers={"Content-Disposition": "attachment"})

    @app.get("/games")
    def show_games() -> str:
        with lock:
            return render_template("games.html", visit=visit, samples=SAMPLES)

    @app.post("/games")
    def choose_game() -> Response:
        files = {file.filename or "": file.read() for file in request.files.getlist("files")}
        attempt(lambda form: games.choose(visit, form, files))
        return redirect("/games" if visit.focus in ("games", "case") else "/", 303)

    @app.errorhandler(HTTPException)
    def show_refusal(error: HTTPException) -> tuple[str, int]:
        is_large = isinstance(error, RequestEntityTooLarge)
        cause = f"That is more than {MAX_FILE_BYTES:,} bytes, or too many files." if is_large else error.description
        return render_template("refusal.html", name=error.name, cause=cause), error.code or 500

    return app
