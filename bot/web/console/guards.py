"""What a request must pass before any page sees it: HTTPS, limits on its rate, and a form's signature."""

import hmac
import secrets
import time
from collections import Counter
from datetime import timedelta
from ipaddress import ip_address
from threading import Lock

from flask import Response, abort, request
from werkzeug.exceptions import TooManyRequests

from bot.web.shared.site import is_asked_at_loopback, is_sent_from


class Rate:
    """At most so many in each period. The counts begin again together, so they take little memory."""

    def __init__(self, most: int, period: timedelta, what: str) -> None:
        self._most, self._seconds, self._what = most, period.total_seconds(), what
        self._counts: Counter[str] = Counter()
        self._ends, self._lock = 0.0, Lock()

    def count(self, who: str) -> None:
        with self._lock:
            now = time.monotonic()
            if now >= self._ends:
                self._counts, self._ends = Counter(), now + self._seconds
            self._counts[who] += 1
            if self._counts[who] > self._most:
                wait = int(self._ends - now) + 1
                raise TooManyRequests(f"That is too many {self._what}. Try again in {wait} seconds.", retry_after=wait)


class Door:
    """How the console is reached: at an https address, or else from this machine alone."""

    def __init__(self, address: str) -> None:
        self._address = address
        self.is_https = address.startswith("https:")
        # The prefix keeps a neighbouring site, such as the blog on another subdomain, from setting the cookie.
        self._cookie = "__Host-nomicbot" if self.is_https else "nomicbot"

    def admit(self) -> None:
        if self.is_https and not request.is_secure:
            abort(403, f"The console works only over HTTPS, at {self._address}. Its proxy must set X-Forwarded-Proto.")
        if not self.is_https and not (is_asked_at_loopback() and _is_loopback(request.remote_addr)):
            abort(403, "Away from its own machine the console needs HTTPS: its operator sets `url` under [console].")
        if request.method == "POST" and not is_sent_from(self._origin):
            abort(403, "The console takes no forms from other sites.")

    @property
    def _origin(self) -> str:
        if not self.is_https:
            return f"http://{request.headers['Host']}"
        host = self._address.split("/")[2]
        return f"https://{host.lower().removesuffix(':443')}"

    @property
    def token(self) -> str:
        """The one that the browser sent."""
        return request.cookies.get(self._cookie, "")

    def give(self, response: Response, token: str, lasts: timedelta) -> None:
        response.set_cookie(self._cookie, token, lasts, secure=self.is_https, httponly=True, samesite="Lax")


def _is_loopback(address: str | None) -> bool:
    try:
        return ip_address(address or "").is_loopback
    except ValueError:
        return False


def new_stamp(token: str) -> str:
    """For one form. Only the browser with that token can send it, even after a restart."""
    form = f"{int(time.time())}-{secrets.token_hex(12)}"
    return f"{form}.{_signature(token, form)}"


def form_of(stamp: str, token: str, lasts: timedelta) -> str:
    """The id of the form that has this stamp."""
    form, _, signature = stamp.partition(".")
    if not token or not hmac.compare_digest(signature.encode(), _signature(token, form).encode()):
        abort(403, "That form is not from this browser's visit, so nothing was done. The console needs its cookie.")
    made = form.partition("-")[0]
    if not made.isdecimal() or time.time() - float(made) > lasts.total_seconds():
        abort(403, "That page had been open too long, so nothing was done. Load it again.")
    return form


def _signature(token: str, form: str) -> str:
    return hmac.new(token.encode(), form.encode(), "sha256").hexdigest()
