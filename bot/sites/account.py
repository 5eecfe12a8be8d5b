"""The bot's account on one site, and the rules for when its password may be sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote_plus, urlsplit

from bot.sites.http import is_loopback
from bot.sites.protocols import LoginFailed, SiteError, UnknownOutcome


class Account:
    def __init__(self, site: str, root: str, user: str, password: str | None, allow_http: bool) -> None:
        self.user = user.strip()
        self._site = site
        self._root = root
        self._password = password or ""
        self._allow_http = allow_http
        self._variable = f"NOMICBOT_{site.upper()}_PASSWORD"
        self._rejection = ""

    @property
    def has_password(self) -> bool:
        return bool(self.user and self._password)

    def password_for(self, url: str) -> str:
        """The password, if it may be sent there."""
        if self._rejection:
            raise LoginFailed(self._rejection)
        if not self.user:
            raise LoginFailed(f"The bot needs to log in to the {self._site}; set `user` under [{self._site}].")
        if not self._password:
            raise LoginFailed(f"The bot needs to log in to the {self._site} as {self.user}; set {self._variable}.")
        self.check_destination(url)
        return self._password

    def check_destination(self, url: str) -> None:
        """Refuse to act as the bot on another host, or where others could listen."""
        target, home = urlsplit(url), urlsplit(self._root)
        if target.netloc.lower() != home.netloc:
            raise LoginFailed(
                f"The {self._site} at {self._root} sends its forms to {target.netloc}, which the bot will not do;"
                " if that is its real address, put it in the config."
            )
        if target.scheme != "https" and not (self._allow_http or is_loopback(url)):
            raise LoginFailed(
                f"The bot will not log in to the {self._site} at {target.netloc} over plain HTTP;"
                f" use an https address, or set `allow_http = true` under [{self._site}]."
            )

    def reject(self, reason: str) -> SiteError:
        """Remember that the password is wrong, since trying again could lock the account."""
        self._rejection = (
            f"The {self._site} at {self._root} refused the login of {self.user} ({self.quote(reason)});"
            f" check the user name and {self._variable}, then start the bot again."
        )
        return LoginFailed(self._rejection)

    def quote(self, said: str) -> str:
        """A site's own words, made fit for a message: short, on one line, and without the password."""
        for secret in filter(None, (self._password, quote_plus(self._password))):
            said = said.replace(secret, "***")
        said = " ".join(said.split()).rstrip(".")
        return said if len(said) <= 200 else said[:200] + "…"


@contextmanager
def logging_in() -> Iterator[None]:
    """A login that may or may not have worked leaves no doubt about the write: it has not been sent."""
    try:
        yield
    except UnknownOutcome as error:
        raise SiteError(str(error)) from None
