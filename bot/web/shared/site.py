"""A Flask app with the common look and the headers that keep other sites out."""

import re

from flask import Blueprint, Flask, Response, request

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Any port will do, so that a forwarded one works. A name that an outsider's DNS could point here will not.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)


def new_app(package: str, max_bytes: int) -> Flask:
    """It has the templates and static files of `package`, and those here under "shared/"."""
    app = Flask(package)
    app.config.update(MAX_CONTENT_LENGTH=max_bytes, MAX_FORM_MEMORY_SIZE=max_bytes)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    shared = Blueprint("shared", __name__, "static", static_url_path="/shared", template_folder="templates")
    app.register_blueprint(shared)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def is_asked_at_loopback() -> bool:
    return _LOOPBACK.fullmatch(request.headers.get("Host", "")) is not None


def is_sent_from(origin: str) -> bool:
    """Whether the browser, if it says where a form came from, names this site."""
    site = request.headers.get("Sec-Fetch-Site", "same-origin")
    return request.headers.get("Origin", origin) == origin and site in ("same-origin", "none")


def typed_form() -> dict[str, str]:
    """The form that was sent, with plain line ends."""
    return {name: re.sub(r"\r\n?", "\n", value) for name, value in request.form.items()}
