"""The playground's addresses. A form changes the visit and redirects, so reloading a page repeats nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from flask import Flask, abort, redirect, render_template, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from bot.config.files import MAX_FILE_BYTES
from bot.config.packs import BUILT_IN
from bot.engine.audience import EMPEROR
from bot.engine.hooks import ask_packs
from bot.engine.state import when
from bot.errors import Trouble
from bot.game.secrets import private_values, secret_columns
from bot.web.playground.guards import guard
from bot.web.playground.saving import case_file
from bot.web.playground.threads import shown_threads
from bot.web.playground.visit import VOTES, Form, Visit
from bot.web.shared.site import new_app, typed_form

_ACTIONS: dict[str, Callable[[Visit, Form], None]] = {
    "act-as": Visit.act_as,
    "write-on": Visit.write_on,
    "example": Visit.use_example,
    "say": Visit.say,
    "open-cell": Visit.open_cell,
    "close-cell": Visit.close_cell,
    "set-cell": Visit.set_cell,
    "save-page": Visit.save_page,
    "tell": Visit.tell,
    "wait": Visit.wait,
    "skip": Visit.skip,
    "deadline": Visit.reach_deadline,
    "take-back": Visit.take_back,
}


def create_app(visit: Visit) -> Flask:
    app, lock = new_app(__name__, MAX_FILE_BYTES), Lock()
    guard(app)

    @contextmanager
    def attempt() -> Iterator[Form]:
        """Gives the form. If it is refused, the next page has the complaint and what was typed."""
        form = typed_form()
        with lock:
            visit.error, visit.note, visit.focus, visit.cell, visit.unsaved = "", "", "", None, {}
            visit.keep_message(form)
            try:
                yield form
            except Trouble as trouble:
                visit.error, visit.unsaved = str(trouble), form
            except Exception as error:
                app.logger.exception("An action failed.")
                visit.error, visit.unsaved = f"An unexpected {type(error).__name__} stopped that: {error}.", form

    @app.get("/")
    def show_game() -> str:
        with lock:
            return _game_page(visit)

    @app.post("/<name>")
    def act(name: str) -> Response:
        action = _ACTIONS.get(name) or abort(404)
        with attempt() as form:
            action(visit, form)
        return redirect("/", 303)

    @app.get("/case.toml")
    def save_case() -> Response:
        with lock:
            text = case_file(visit.game)
        return Response(text, mimetype="application/toml", headers={"Content-Disposition": "attachment"})

    @app.get("/games")
    def show_games() -> str:
        with lock:
            return render_template("games.html", visit=visit, packs=BUILT_IN)

    @app.post("/games")
    def choose_game() -> Response:
        playing = visit.game
        with attempt() as form:
            visit.focus = "games"
            if "pack" in form:
                visit.start_pack(form)
            elif "case" in form:
                visit.start_case(form)
            else:
                visit.upload({file.filename or "": file.read() for file in request.files.getlist("files")})
        return redirect("/games" if visit.game is playing else "/", 303)

    @app.errorhandler(HTTPException)
    def show_refusal(error: HTTPException) -> tuple[str, int]:
        is_large = isinstance(error, RequestEntityTooLarge)
        cause = f"That is more than {MAX_FILE_BYTES:,} bytes, or too many files." if is_large else error.description
        return render_template("refusal.html", name=error.name, cause=cause), error.code or 500

    return app


def _game_page(visit: Visit) -> str:
    game = visit.game
    view, tracker, now = game.view, game.sandbox.tracker, game.sandbox.clock.now
    threads, tables = shown_threads(game), game.tables
    return render_template(
        "game.html",
        visit=visit,
        game=game,
        cast=game.cast,
        now=f"{now:%a} {when(now)}",
        has_deadline=any(timer.due > now for timer in view.timers),
        threads=threads,
        votes=VOTES,
        tables=tables,
        problems=tracker.problems + ask_packs(view.state(), lambda pack: pack.checks),
        house_rules=view.config.game.house_rules if view.config.game.uses("house") else None,
        house_problems=view.rulebook.house_problems(),
        secret_columns=list(secret_columns(view)),
        secrets=private_values(view, EMPEROR),
    )
