"""Keeps other web sites out of a server that any page in the user's browser can reach."""

import secrets

from flask import Flask, abort, request

from bot.web.shared.site import is_asked_at_loopback, is_sent_from


def guard(app: Flask) -> None:
    """Every form must carry the template variable `token`."""
    token = app.jinja_env.globals["token"] = secrets.token_urlsafe()

    @app.before_request
    def refuse_outsiders() -> None:
        if not is_asked_at_loopback():
            abort(400, "The playground answers only at 127.0.0.1 or localhost.")
        if request.method != "POST":
            return
        if not is_sent_from(f"http://{request.headers['Host']}"):
            abort(403, "The playground takes no forms from other sites.")
        if not secrets.compare_digest(request.form.get("token", "").encode(), token.encode()):
            abort(403, "That form is from another site, or from before the playground was last started.")
