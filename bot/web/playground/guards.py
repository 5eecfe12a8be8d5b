"""Keeps other web sites out of a server that any page in the user's browser can reach."""

import secrets

from flask import Flask, abort, render_template, request

from bot.web.playground.drafts import drafts_in
from bot.web.shared.site import is_asked_at_loopback, is_sent_from, typed_form


def guard(app: Flask) -> None:
    """Every form must carry the template variable `token`, and may carry a `stamp()` of its own."""
    token = app.jinja_env.globals["token"] = secrets.token_urlsafe()
    app.jinja_env.globals["stamp"] = secrets.token_urlsafe

    @app.before_request
    def refuse_outsiders() -> tuple[str, int] | None:
        if not is_asked_at_loopback():
            abort(400, "The playground answers only at 127.0.0.1 or localhost.")
        if request.method != "POST":
            return None
        if not is_sent_from(f"http://{request.headers['Host']}"):
            abort(403, "The playground takes no forms from other sites.")
        if not secrets.compare_digest(request.form.get("token", "").encode(), token.encode()):
            return render_template("restarted.html", texts=drafts_in(typed_form()).texts), 403
        return None
