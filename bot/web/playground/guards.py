"""Keeps other web sites out of a server that any page in the user's browser can reach."""

import re
import secrets

from flask import Flask, Response, abort, request

# Any port will do, so that a forwarded one works. A name that an outsider's DNS could point here will not.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guard(app: Flask) -> None:
    """Every form must carry the template variable `token`."""
    token = app.jinja_env.globals["token"] = secrets.token_urlsafe()

    @app.before_request
    def refuse_outsiders() -> None:
        if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
            abort(400, "The playground answers only at 127.0.0.1 or localhost.")
        if request.method != "POST":
            return
        own = f"http://{request.headers['Host']}"
        site = request.headers.get("Sec-Fetch-Site", "same-origin")
        if request.headers.get("Origin", own) != own or site not in ("same-origin", "none"):
            abort(403, "The playground takes no forms from other sites.")
        if not secrets.compare_digest(request.form.get("token", "").encode(), token.encode()):
            abort(403, "That form is from another site, or from before the playground was last started.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
