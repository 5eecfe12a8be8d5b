"""The shared session and account rules, against a loopback server that misbehaves on cue."""

import gzip
import threading
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

import pytest

from bot.errors import UsageError
from bot.sites.account import Account
from bot.sites.http import MAX_REPLY_BYTES, Session, site_root
from bot.sites.protocols import SiteError, UnknownOutcome
from bot.sites.wordpress.adapter import WordPress


def reply(status=200, body=b"", **headers) -> bytes:
    lines = [
        f"{name.replace('_', '-')}: {value}\r\n" for name, value in {"Content_Length": len(body), **headers}.items()
    ]
    return f"HTTP/1.0 {status} X\r\n{''.join(lines)}\r\n".encode() + body


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.seen.append((self.command, self.path, self.headers))
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with suppress(ConnectionError):
            self.wfile.write(site.replies.pop(0) if len(site.replies) > 1 else site.replies[0])
            while site.drips and not site.stopped.wait(0.02):
                self.wfile.write(b"x")

    do_POST = do_GET


@pytest.fixture
def site():
    with ThreadingTCPServer(("127.0.0.1", 0), Scripted) as server:
        server.seen, server.pauses, server.drips, server.stopped = [], [], False, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_address[1]}/"
        server.session = Session("blog", server.url, 30, server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.stopped.set()
        server.shutdown()


def test_a_read_is_tried_again_after_growing_pauses(site):
    site.replies = [reply(503), b"", reply(200, b"fine")]
    assert site.session.request("GET", site.url).text == "fine"
    assert site.pauses == [0.5, 1.5]
    assert site.seen[0][2]["User-Agent"].startswith("nomicbot")


@pytest.mark.parametrize(("status", "tries"), [(503, 3), (429, 1), (403, 1), (404, 1)])
def test_a_read_gives_up(site, status, tries):
    site.replies = [reply(status)]
    with pytest.raises(SiteError, match=f"The blog at {site.url} answered with HTTP status {status}") as caught:
        site.session.request("GET", site.url)
    assert (type(caught.value), len(site.seen)) == (SiteError, tries)


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (reply(503), UnknownOutcome),
        (b"", UnknownOutcome),
        (reply(200, b"cut", Content_Length=99), UnknownOutcome),
        (reply(307, Location="/elsewhere"), UnknownOutcome),
        (reply(429), SiteError),
    ],
)
def test_a_write_is_sent_once_whatever_the_answer(site, answer, kind):
    site.replies = [answer]
    with pytest.raises(SiteError) as caught:
        site.session.request("POST", site.url, data={"password": "secret"})
    assert (type(caught.value), len(site.seen)) == (kind, 1)


def test_a_write_that_never_connected_is_not_in_doubt(site):
    site.shutdown()
    site.server_close()
    with pytest.raises(SiteError, match="cannot be reached") as caught:
        site.session.request("POST", site.url)
    assert type(caught.value) is SiteError


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Endless: ", reply(200, Content_Length=10**6)])
@pytest.mark.parametrize(("method", "kind"), [("GET", SiteError), ("POST", UnknownOutcome)])
def test_a_dripping_reply_meets_the_deadline(site, start, method, kind):
    site.replies, site.drips = [start], True
    with pytest.raises(kind, match=r"within 0\.2 s"):
        Session("blog", site.url, 0.2).request(method, site.url)


@pytest.mark.parametrize("status", [200, 302])
def test_a_reply_too_large_once_unpacked_is_refused(site, status):
    body = gzip.compress(bytes(MAX_REPLY_BYTES + 1), compresslevel=1)
    site.replies = [reply(status, body, Content_Encoding="gzip", Location="/next")]
    with pytest.raises(SiteError, match="16 MB"):
        site.session.request("GET", site.url)
    assert len(site.seen) == 1


def test_a_read_follows_redirects_but_not_with_a_password(site):
    site.replies = [reply(301, Location="/new"), reply(200, b"here"), reply(301, Location="/new")]
    assert site.session.request("GET", site.url).text == "here"
    with pytest.raises(SiteError, match=f"moved to {site.url}new"):
        site.session.request("GET", site.url, auth=("RefBot", "secret"))
    assert [path for _, path, _ in site.seen] == ["/", "/new", "/"]
    with pytest.raises(SiteError, match="without end"):
        site.session.request("GET", site.url)


def test_the_clock_is_the_sites_and_allows_for_a_cache(site):
    site.replies = [reply(Date="Mon, 04 Mar 2024 10:05:00 GMT", Age=120), reply()]
    clock = site.session.clock(site.session.request("GET", site.url))
    assert datetime(2024, 3, 4, 10, 2, 30, tzinfo=UTC) <= clock <= datetime(2024, 3, 4, 10, 3, tzinfo=UTC)
    with pytest.raises(SiteError, match="Date header"):
        site.session.clock(site.session.request("GET", site.url))


@pytest.mark.parametrize("body", [b"<html>Accept our terms</html>", b'{"unexpected": 1}', b"null", b"[1]"])
def test_a_reply_of_the_wrong_shape_is_the_sites_failure(site, clock, body):
    site.replies = [reply(200, body, Date="Mon, 04 Mar 2024 10:05:00 GMT")]
    with pytest.raises(SiteError, match="did not answer as WordPress does"):
        WordPress(site.url, "", "").survey(clock.now, {})


@pytest.mark.parametrize(
    "address", ["blog.invalid", "ftp://blog.invalid", "https://bot:secret@blog.invalid", "http://["]
)
def test_a_bad_address_is_refused_without_repeating_it(address):
    with pytest.raises(UsageError) as caught:
        site_root("blog", address)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("root", "target", "allow_http", "refusal"),
    [
        ("https://blog.invalid/", "https://blog.invalid/login", False, None),
        ("http://localhost:81/", "http://localhost:81/", False, None),
        ("http://[::1]/", "http://[::1]/", False, None),
        ("http://blog.invalid/", "http://blog.invalid/", True, None),
        ("http://blog.invalid/", "http://blog.invalid/", False, "plain HTTP"),
        ("https://blog.invalid/", "http://blog.invalid/", False, "plain HTTP"),
        ("https://blog.invalid/", "https://other.invalid/", True, "other.invalid"),
    ],
)
def test_where_a_password_may_go(root, target, allow_http, refusal):
    account = Account("blog", root, "RefBot", "secret", allow_http)  # which makes no requests
    if refusal is None:
        assert account.password_for(target) == "secret"
    else:
        with pytest.raises(SiteError, match=refusal):
            account.password_for(target)


def test_a_password_that_the_site_repeats_is_hidden():
    account = Account("blog", "https://blog.invalid/", "RefBot", "top secret!", allow_http=False)
    assert "(Not ***, nor ***)" in str(account.reject("Not top secret!, nor top+secret%21."))
