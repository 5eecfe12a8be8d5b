"""A MediaWiki, through its API.

mwclient's own `Page.edit` overwrites other people's edits and re-sends its own, so only raw calls are used.
"""

import json
import time
import unicodedata
from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from bot.sites.account import Account, logging_in
from bot.sites.http import Session, Sleep, site_root
from bot.sites.mediawiki.names import title_in_url, wiki_name
from bot.sites.protocols import (
    TRY_LATER,
    Conflict,
    Latest,
    Missing,
    Revision,
    SaveRefused,
    SiteError,
    TooBig,
    UnknownOutcome,
)

Json = dict[str, Any]

_BATCH = 50  # titles, or revisions with their text, that one request may ask for
_REVISION = {"rvprop": "ids|timestamp|user|comment|content", "rvslots": "main"}
_LOGIN_EXPIRED = ("assertnameduserfailed", "assertuserfailed", "badtoken")
_PAGE_GONE = ("missingtitle", "pagedeleted")
_PAGE_CHANGED = ("editconflict", "articleexists", "nosuchrevid")
# Words in the codes of the errors that are about one text, and not about the bot or the page.
_TEXT_REFUSED = ("spam", "filter", "captcha", "hookaborted", "blockeddomain", "blocked-domain")
# By a word in the API's error code: what is wrong, and what to do.
_FIXES = {
    "ratelimited": ("limits how fast the bot may edit", TRY_LATER),
    "readonly": ("is read-only for now", TRY_LATER),
    "spam": ("takes the text for spam", "ask an admin of the wiki to allow it"),
    "filter": ("has a filter that stops the text", "ask an admin of the wiki to exempt the bot"),
    "blocked": ("has blocked the bot", "ask an admin of the wiki to unblock it"),
    "protected": ("has protected the page", "ask an admin of the wiki to let the bot edit it"),
    "denied": ("does not allow the bot that", "check the account's groups and its bot password's grants"),
    "toobig": ("finds the page too big", "move part of it to another page"),
}


class _ApiError(SiteError):
    """The wiki understood a call and declined it."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class MediaWiki:
    def __init__(
        self,
        api: str,
        user: str,
        password: str | None,
        *,
        strict_saves: bool = True,
        allow_http: bool = False,
        timeout: float = 30.0,
        margin: float = 10.0,
        sleep: Sleep = time.sleep,
        contact: str = "",
    ) -> None:
        self._root = site_root("wiki", api)
        self._account = Account("wiki", self._root, user, password, allow_http)
        self._http = Session("wiki", self._root, timeout, sleep, contact)
        self._strict_saves = strict_saves
        self._margin = timedelta(seconds=margin)
        self._token = ""  # for edits; empty until logged in
        self._last_read = ""  # the wiki's time at the latest query
        self.user = wiki_name(user.partition("@")[0])

    def latest(self, titles: Collection[str]) -> Latest:
        # "|" would split a title in two, and no page has one.
        asked = {title: unicodedata.normalize("NFC", title) for title in titles if "|" not in title}
        names = list(asked.values())
        began = time.monotonic()
        with self._http.expecting("MediaWiki"):
            replies = [
                self._query(prop="info", titles="|".join(names[start : start + _BATCH]))
                for start in range(0, len(names) or 1, _BATCH)
            ]
            spent = timedelta(seconds=int(time.monotonic() - began))
            results = [reply.get("query", {}) for reply in replies]
            spelt = {each["from"]: each["to"] for result in results for each in result.get("normalized", ())}
            pages = {page["title"]: page for result in results for page in result.get("pages", ())}
            ids = {
                title: page["lastrevid"]
                for title, name in asked.items()
                if _is_article(page := pages.get(spelt.get(name, name), {}))
            }
            return Latest(datetime.fromisoformat(replies[0]["curtimestamp"]) - spent - self._margin, ids)

    def read(self, title: str, at: datetime | None = None) -> Revision:
        # Asking for no order gives the current revision, which after a clock is set back is not the latest dated.
        wanted = {"rvlimit": 1, "rvdir": "older", "rvstart": f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"} if at else {}
        for search in (wanted, {"rvlimit": 1, "rvdir": "newer"}):
            for revision in self._revisions(title, **search):
                if revision.text is not None:
                    return revision
        raise self._missing(title)

    def redirect(self, title: str) -> Revision | None:
        with self._http.expecting("MediaWiki"):
            page = self._query(prop="info|revisions", titles=title, **_REVISION)["query"].get("pages", [{}])[0]
            return _revision(page["revisions"][0]) if page.get("redirect") else None

    def history(self, title: str, after: int) -> Iterator[Revision]:
        start = {"rvstartid": after} if after else {}
        try:
            revisions = self._revisions(title, rvdir="newer", rvlimit=_BATCH, **start)
            yield from (revision for revision in revisions if revision.id > after)
        except _ApiError as error:
            if not error.code.startswith(("badid", "nosuchrevid")):
                raise
            # The wiki can only start from a revision that it has.
            yield from (revision for revision in self.history(title, 0) if revision.id > after)

    def save(self, title: str, text: str, base: Revision | None, summary: str) -> Revision:
        if self._strict_saves:
            # MediaWiki silently merges a stale save, line by line. With lone carriage returns the text is one
            # line to the merge, so that any other edit conflicts; it is still stored with ordinary newlines.
            text = text.replace("\r\n", "\n").replace("\n", "\r")
        try:
            edit = self._edit(title, text, base, summary)
        except _ApiError as error:
            if "toobig" in error.code.replace("-", ""):
                raise TooBig(str(error)) from None
            if any(word in error.code for word in _TEXT_REFUSED):
                raise SaveRefused(str(error)) from None
            if error.code not in _PAGE_GONE + _PAGE_CHANGED:
                raise
            if base and title not in self.latest([title]).ids:
                raise self._missing(title) from None
            raise Conflict(f'Someone else has just edited "{title}" on the wiki.') from None
        if edit.get("result") != "Success":
            raise SaveRefused(
                f'{self._http.name} stopped the edit of "{title}" with a captcha or filter; '
                "ask an admin of the wiki to exempt the bot."
            )
        if base and edit.get("nochange"):
            return base
        try:
            with self._http.expecting("MediaWiki"):
                reply = self._query(prop="revisions", revids=edit["newrevid"], **_REVISION)
                return _revision(reply["query"]["pages"][0]["revisions"][0])
        except SiteError as error:
            raise UnknownOutcome(f'The edit of "{title}" was sent, but could not be read back. {error}') from None

    def log_in(self) -> None:
        password = self._account.password_for(self._root)
        self._token = ""
        self._http.forget_cookies()  # MediaWiki refuses a login on top of a live one
        with logging_in(), self._http.expecting("MediaWiki"):
            token = self._call("query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
            login = self._call("login", lgname=self._account.user, lgpassword=password, lgtoken=token)["login"]
            if login["result"] != "Success":
                reason = login.get("reason", {"code": "session", "text": login["result"]})
                if not any(word in reason["code"] for word in ("session", "throttled", "readonly")):
                    raise self._account.reject(reason["text"].partition(". ")[0])
                said = self._account.quote(reason["text"])
                raise self._http.failure(f"cannot log the bot in just now ({said}); {TRY_LATER}")
            self.user = login["lgusername"]
            self._token = self._call("query", meta="tokens")["query"]["tokens"]["csrftoken"]

    def rights(self, title: str) -> str | None:
        """Why the logged-in bot cannot edit that page, or None if it can."""
        if not self._token:
            self.log_in()
        with self._http.expecting("MediaWiki"):
            test = {"intestactions": "edit", "intestactionsdetail": "full"}
            result = self._query(meta="siteinfo", prop="info", titles=title, **test)["query"]
            if result["general"].get("readonly"):
                return str(self._declined({"code": "readonly", "text": result["general"]["readonlyreason"]}))
            page = result.get("pages", [{}])[0]
            if "actions" not in page:
                return f'"{title}" cannot be the title of a wiki page; check the config.'
            return next((str(self._declined(error)) for error in page["actions"]["edit"]), None)

    def has_user(self, name: str) -> bool:
        with self._http.expecting("MediaWiki"):
            return any("userid" in user for user in self._query(list="users", ususers=name)["query"]["users"])

    def titles_near(self, title: str) -> list[str]:
        """Pages that a mistyped title may have meant: those that begin like it, and those edited lately."""
        lists = {"apprefix": "".join(filter(str.isalnum, title[:2])), "apfilterredir": "nonredirects"}
        with self._http.expecting("MediaWiki"):
            found = self._query(list="allpages|recentchanges", aplimit=500, rclimit=500, rctype="edit|new", **lists)
            return sorted({page["title"] for name in ("allpages", "recentchanges") for page in found["query"][name]})

    def page_url(self, title: str) -> str:
        return f"{self._root}index.php?title={title_in_url(title)}"

    def diff_url(self, revision: int) -> str:
        return f"{self._root}index.php?diff={revision}"

    def _edit(self, title: str, text: str, base: Revision | None, summary: str) -> Json:
        # No `basetimestamp`: with it, MediaWiki overlooks a conflict with the same user's edit.
        guards = {"baserevid": base.id, "nocreate": 1} if base else {"createonly": 1}
        fresh_login = not self._token
        if fresh_login:
            self.log_in()
        try:
            with self._http.expecting("MediaWiki", in_doubt=True):
                reply = self._call(
                    "edit",
                    title=title,
                    text=text,
                    summary=summary,
                    starttimestamp=self._last_read or "now",
                    assertuser=self.user,  # or an expired login would save as an IP address
                    maxlag=5,
                    watchlist="nochange",
                    token=self._token,
                    **guards,
                )
                return dict(reply["edit"])
        except _ApiError as error:
            if error.code not in _LOGIN_EXPIRED or fresh_login:
                raise
        self._token = ""
        return self._edit(title, text, base, summary)

    def _revisions(self, title: str, **search: Any) -> Iterator[Revision]:
        if "|" in title or not title.strip():
            raise self._missing(title)
        onward: Json | None = {}
        while onward is not None:
            with self._http.expecting("MediaWiki"):
                reply = self._query(prop="info|revisions", titles=title, **_REVISION, **search, **onward)
                page = reply["query"].get("pages", [{}])[0]
                if not onward and not _is_article(page):
                    raise self._missing(title, moved=page.get("redirect", False))
                batch = [_revision(each) for each in page.get("revisions", ())]
                onward = reply.get("continue")
            yield from batch

    def _query(self, **parameters: Any) -> Json:
        try:
            reply = self._call("query", curtimestamp=1, **parameters)
        except _ApiError as error:
            if error.code != "readapidenied":
                raise
            self.log_in()
            reply = self._call("query", curtimestamp=1, **parameters)
        self._last_read = reply["curtimestamp"]
        return reply

    def _call(self, action: str, **parameters: Any) -> Json:
        method = "GET" if action == "query" else "POST"
        parameters |= {"action": action, "format": "json", "formatversion": 2, "errorformat": "plaintext"}
        if method == "GET":  # without mwclient, whose import would be a tenth of an idle `run --once`
            reply: Json = json.loads(self._http.request(method, f"{self._root}api.php", params=parameters).text)
        else:
            reply = self._post(parameters)
        if "errors" not in reply:
            return reply
        failure = self._declined(reply["errors"][0])
        # A crash can come after the revision was stored.
        raise UnknownOutcome(str(failure)) if method == "POST" and failure.code.startswith("internal") else failure

    def _post(self, parameters: Json) -> Json:
        import mwclient  # noqa: PLC0415 - only logging in and saving need it, and an idle poll does neither

        scheme, host, path, *_ = urlsplit(self._root)
        site = mwclient.Site(host, path, scheme=scheme, pool=self._http, do_init=False, max_retries=0)
        try:
            reply: Json = site.raw_api(retry_on_error=False, **parameters)
        except mwclient.errors.MaximumRetriesExceeded:  # how mwclient reports `maxlag`
            raise self._http.failure(f"is too busy to take edits; {TRY_LATER}") from None
        except mwclient.errors.MwClientError as error:
            raise ValueError("not JSON") from error
        return reply

    def _declined(self, error: Json) -> _ApiError:
        code, said = error["code"], self._account.quote(error.get("text", ""))
        unknown = ("declined a request", "if this goes on, show it to an admin of the wiki")
        what, fix = next((advice for word, advice in _FIXES.items() if word in code), unknown)
        return _ApiError(f"{self._http.name} {what} ({code}: {said}); {fix}.", code)

    def _missing(self, title: str, moved: bool = False) -> Missing:
        if moved:
            return Missing(
                f'{self._http.name} has only a redirect at "{title}"; move the page back, or use its new title.'
            )
        return Missing(
            f'{self._http.name} has no page "{title}"; check the title, and whether it was moved or deleted.'
        )


def _is_article(page: Json) -> bool:
    return bool(page.get("lastrevid")) and not page.get("redirect")


def _revision(found: Json) -> Revision:
    slot = found.get("slots", {}).get("main", {})
    return Revision(
        id=found["revid"],
        parent=found["parentid"],
        time=datetime.fromisoformat(found["timestamp"]),
        user="" if found.get("userhidden") else found["user"],
        summary=found.get("comment", ""),
        text=None if slot.get("texthidden") else slot.get("content"),
    )
