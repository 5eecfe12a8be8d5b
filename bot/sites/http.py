"""HTTP for every adapter: bounded in time and size, with each failure told in one sentence."""

import http.client
import io
import ipaddress
import socket
import time
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError, HTTPError, NewConnectionError

from bot.errors import UsageError
from bot.sites.protocols import TRY_LATER, SiteError, TextRefused, UnknownOutcome

Sleep = Callable[[float], object]

FIREWALL_STATUSES = (403, 406)  # with which one turns away a request for its words
MAX_REPLY_BYTES = 16 * 2**20
_PAUSES = (0.5, 1.5)  # seconds before each new try of a read

_deadline: ContextVar[float] = ContextVar("deadline")


def user_agent(contact: str = "") -> str:
    """`contact` tells a site's admin how to reach whoever runs the bot."""
    reachable = quote(" ".join(contact.split()), safe=" !#$%&'*+,-./:;=?@_~")  # a header is one line of ASCII
    return f"nomicbot (a referee for games played on a blog{f'; {reachable}' if reachable else ''})"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def site_root(site: str, address: str) -> str:
    """The folder that a site lives in, ending in a slash, from an address as people copy it."""
    try:
        parts = urlsplit(address.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or "@" in parts.netloc:
        # The address is not repeated, since it may hold a password.
        raise UsageError(f"The {site}'s address must look like https://host/path, with no user or password in it.")
    folder = parts.path.partition("/index.php")[0].rstrip("/").removesuffix("/api.php")
    return f"{parts.scheme}://{parts.netloc.lower()}{folder}/"


class Session:
    """One cookie jar on one site. A GET is a read; anything else is a write, and is sent only once."""

    def __init__(self, site: str, root: str, timeout: float, sleep: Sleep = time.sleep, contact: str = "") -> None:
        self.name = f"The {site} at {root}"
        self._timeout = timeout
        self._sleep = sleep
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": user_agent(contact), "Cache-Control": "no-cache"})
        self._session.max_redirects = 5
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, _BoundedAdapter())

    def request(
        self, method: str, url: str, tolerate: Container[int] = (), *, may_cut: bool = False, **options: Any
    ) -> requests.Response:
        """The reply, if its status is 200 or tolerated. mwclient calls this as it would `requests`.

        With `may_cut`, one that is too large gives its start.
        """
        reading = method == "GET"
        # Never following a redirect with a password or a write keeps both where they were aimed.
        options |= {"allow_redirects": reading and "auth" not in options, "timeout": self._timeout}
        pauses = iter(_PAUSES if reading else ())
        while True:
            deadline = time.monotonic() + self._timeout
            _deadline.set(deadline)
            try:
                reply = self._session.request(method, url, **options)
            except (OSError, HTTPError, ValueError) as error:
                if may_cut and isinstance(error, _TooLarge) and error.start.status_code == 200:
                    return error.start
                late = time.monotonic() >= deadline
                failure = self._broken(error, late, reading)
                passing = isinstance(error, OSError) and not late
            else:
                if reply.status_code == 200 or reply.status_code in tolerate:
                    return reply
                failure = self.unwelcome(reply)
                passing = reply.status_code >= 500
            if not passing or (pause := next(pauses, None)) is None:
                raise failure
            self._sleep(pause)

    def forget_cookies(self) -> None:
        self._session.cookies.clear()

    def clock(self, reply: requests.Response) -> datetime:
        """The site's own time when it began on this reply, allowing for slow pages and caches."""
        try:
            sent = parsedate_to_datetime(reply.headers.get("Date", ""))
            age = int(reply.headers.get("Age", 0)) + int(reply.elapsed.total_seconds())
            return sent.replace(tzinfo=sent.tzinfo or UTC).astimezone(UTC) - timedelta(seconds=age)
        except (ValueError, OverflowError):
            raise self.failure("does not tell its time; have its server send a Date header") from None

    def failure(self, what: str, in_doubt: bool = False) -> SiteError:
        return (UnknownOutcome if in_doubt else SiteError)(f"{self.name} {what}.")

    def firewalled(self, post: str, status: int) -> TextRefused:
        return TextRefused(
            f'{self.name} answered the comment on "{post}" with HTTP status {status}, as a firewall does;'
            " ask its admin to let the bot's comments through."
        )

    def unwelcome(self, reply: requests.Response) -> SiteError:
        """The failure that a reply's status amounts to."""
        status = reply.status_code
        if reply.is_redirect:
            target = urljoin(reply.url, reply.headers["Location"]).partition("?")[0]
            fix = f"if it has moved to {target}, put its new address in the config"
        elif status == 429:
            fix = f"it wants fewer requests, and {TRY_LATER}"
        elif status in (401, 403):
            fix = "ask its admin to let the bot in"
        else:
            fix = TRY_LATER if status >= 500 else "check its address in the config"
        in_doubt = reply.request.method != "GET" and not 400 <= status < 500
        return self.failure(f"answered with HTTP status {status}; {fix}", in_doubt)

    @contextmanager
    def expecting(self, kind: str, in_doubt: bool = False) -> Iterator[None]:
        """Report a reply of the wrong shape as the site's failure."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            fix = "check its address, and that it is not showing a terms, challenge or error page"
            raise self.failure(f"did not answer as {kind} does; {fix}", in_doubt) from None

    def _broken(self, error: Exception, late: bool, reading: bool) -> SiteError:
        reason = getattr(error.args[0], "reason", None) if error.args else None
        if isinstance(reason, NewConnectionError | ConnectTimeoutError):
            return self.failure("cannot be reached; check its address in the config, and the network")
        if late:
            what = f"did not finish answering within {self._timeout:g} s; {TRY_LATER}"
        elif isinstance(error, _TooLarge):
            what = f"sent more than {MAX_REPLY_BYTES // 2**20} MB in one reply; check its address in the config"
        elif isinstance(error, requests.exceptions.SSLError):
            what = "could not make a secure connection; check its certificate, and that it speaks https"
        elif isinstance(error, requests.TooManyRedirects):
            what = "redirects without end; check its address in the config"
        else:
            what = f"sent a broken reply or none; {TRY_LATER}"
        return self.failure(what, in_doubt=not reading)


class _TooLarge(ValueError):
    def __init__(self, start: requests.Response) -> None:
        self.start = start


def _time_left() -> float:
    left = _deadline.get() - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left


class _DeadlineReader(io.RawIOBase):
    """A socket's timeout is for each read, so a site that drips could take for ever. This shrinks it."""

    def __init__(self, sock: socket.socket, stream: Any) -> None:
        self._sock = sock
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        self._sock.settimeout(_time_left())
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _DeadlineResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = io.BufferedReader(_DeadlineReader(sock, self.fp.detach()))


@cache
def _with_deadline(connection: type) -> type:
    return type(connection.__name__, (connection,), {"response_class": _DeadlineResponse})


class _BoundedAdapter(HTTPAdapter):
    """Applies the deadline and the size limit to every hop of a request."""

    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        # The one hook that every version of requests calls with the pool, proxied or not.
        conn.ConnectionCls = _with_deadline(type(conn).ConnectionCls)
        super().cert_verify(conn, url, verify, cert)  # type: ignore[no-untyped-call,unused-ignore]

    def send(self, request: requests.PreparedRequest, *arguments: Any, **options: Any) -> requests.Response:
        options["timeout"] = _time_left()
        if is_loopback(request.url or ""):
            options["proxies"] = {}  # or a password that may cross loopback in the clear would leave the machine
        reply = super().send(request, *arguments, **options)
        body = bytearray()
        with reply:
            for chunk in reply.iter_content(2**16):
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    break
        reply._content = bytes(body)  # noqa: SLF001 - requests has no other way to cap a body
        if len(body) > MAX_REPLY_BYTES:
            raise _TooLarge(reply)
        return reply
