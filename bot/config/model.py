"""The config's keys. They are stable: add to them, and give each a default."""

import os
import re
from dataclasses import fields
from datetime import date, timedelta
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from bot.config.files import BadKey, Duration, Instant, TomlFile, TomlTable, unknown_key
from bot.dice.beacon import QUICKNET
from bot.errors import UsageError
from bot.sites.registry import BLOG_KINDS
from parsers.blog.layout import BlogLayout
from parsers.terms import Renaming

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int | date) else value)
_DAY = r"(?:(\d{4})-)?(\d\d)-(\d\d)"


def web_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        valid = False
    if not valid:
        raise ValueError('must be a web address that begins with "https://"')
    if "@" in parts.netloc:
        raise ValueError("must not hold a user name or password")
    return parts._replace(query="", fragment="").geturl().rstrip("/")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _secure_address(url: str) -> str:
    parts = urlsplit(url := web_address(url))
    if parts.scheme != "https" and not _is_loopback(parts.hostname or ""):
        raise ValueError('must begin with "https://", since sign-ins and secrets go through it')
    return url


def blog_url(url: str) -> str:
    return re.sub(r"/index\.php(?:/.*)?$", "", web_address(url))


def api_url(url: str) -> str:
    return re.sub(r"/(?:index|api)\.php(?:/.*)?$", "", web_address(url)) + "/api.php"


def wiki_title(title: str) -> str:
    if re.search(r"[#<>\[\]|{}]|://", title):
        raise ValueError("must be a wiki page's title, not its address, and titles have none of # < > [ ] | { }")
    if not (words := title.replace("_", " ").split()):
        raise ValueError("must not be empty")
    return " ".join(words)


def _post_id(post: str) -> str:
    """A post's id, from that or from its address."""
    parts = urlsplit(post)
    numbered = re.search(r"\b(?:p|post)=(\d+)", parts.query)
    return numbered[1] if numbered else re.sub(r"/P\d+$", "", parts.path.rstrip("/")).rpartition("/")[2]


def hiatus_days(span: str, year: int) -> tuple[date, date]:
    """The first and last day of "12-24 to 12-26" if it begins in `year`, or of "2024-07-01 to 2024-07-03"."""
    match = re.fullmatch(rf"{_DAY}(?:\s*(?:to|\.\.|/)\s*{_DAY})?", span.strip())
    try:
        if match:
            first = date(int(match[1] or year), int(match[2]), int(match[3]))
            last = date(int(match[4] or first.year), int(match[5]), int(match[6])) if match[5] else first
            last = last if last >= first or match[4] else last.replace(year=last.year + 1)
            if last >= first:
                return first, last
    except ValueError:
        pass
    raise ValueError('must be days such as "12-24 to 12-26" (every year) or "2024-07-01 to 2024-07-03"')


def _hiatus(span: object) -> str:
    hiatus_days(str(span), 2001)  # not a leap year: a span must exist in every year
    return str(span)


def _terms(terms: dict[str, str]) -> dict[str, str]:
    for old, new in terms.items():
        try:
            Renaming(old, new)
        except ValueError as error:
            raise BadKey(old, f"cannot be used. {error}") from None
    return terms


def _selectors(selectors: dict[str, str]) -> dict[str, str]:
    known = [field.name for field in fields(BlogLayout)]
    for key, value in selectors.items():
        try:
            BlogLayout.changed({key: value})
        except ValueError as error:
            raise BadKey(
                key, str(error).removeprefix(f"`{key}` ") if key in known else unknown_key(key, known)
            ) from None
    return selectors


def _blog_kind(kind: str) -> str:
    if kind not in BLOG_KINDS:
        raise ValueError(f"must be {' or '.join(map(repr, sorted(BLOG_KINDS)))}")
    return kind


def _contact(contact: str) -> str:
    """It goes into a header of every request."""
    if not re.fullmatch(r"[ -'*-~]{0,200}", contact := contact.strip()):
        raise ValueError("must be an e-mail address, a web address or a user name, in ASCII and without brackets")
    return contact


def _chain_hash(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", text):
        raise ValueError("must be a drand chain's hash, which is 64 hexadecimal digits")
    return text


def _file(path: Path) -> Path:
    if path.name in ("", "..") or "\0" in str(path) or os.path.expanduser(path).startswith("~"):  # noqa: PTH111
        raise ValueError('must name a file, such as "nomicbot.sqlite"')
    return path


def _at_least_a_second(span: timedelta) -> timedelta:
    if span < timedelta(seconds=1):
        raise ValueError("must be a second or more")
    return span


Title = Annotated[Name, AfterValidator(wiki_title)]
PostId = Annotated[Name, AfterValidator(_post_id)]
Period = Annotated[Duration, AfterValidator(_at_least_a_second)]
Mode = Annotated[Literal["referee", "advise"], AnyCase]


class _ConfigSection(TomlTable):
    @classmethod
    def _misplaced(cls, key: str) -> str:
        homes = [f"[{name}]" for name, table in SECTIONS.items() if key in table.model_fields]
        if homes:
            return f"belongs under {' or '.join(homes)}. The keys here are {', '.join(cls.model_fields)}"
        return f"is a table of its own: begin it with the line [{key}]" if key in Config.model_fields else ""


class GameConfig(_ConfigSection):
    emperor: Name
    tracker: Title
    packs: Annotated[tuple[Name, ...], OneOrMore]
    mode: Mode
    dice: Annotated[Literal["bot", "beacon", "reported"], AnyCase] = "bot"
    since: Instant | None = None
    admins: Annotated[tuple[Name, ...], OneOrMore] = ()
    standing: Annotated[tuple[PostId, ...], OneOrMore] = ()
    ruleset: Title = "Ruleset"
    house_rules: Title = "House Rules"
    hiatus: Annotated[tuple[Annotated[str, BeforeValidator(_hiatus)], ...], OneOrMore] = ()
    reminder: Duration = timedelta(hours=4)
    replies: Annotated[Literal["all", "needed"], AnyCase] = "all"

    def uses(self, pack: str) -> bool:
        return pack in map(str.lower, self.packs)


class BlogConfig(_ConfigSection):
    kind: Annotated[str, AnyCase, AfterValidator(_blog_kind)]
    url: Annotated[str, AfterValidator(blog_url)]
    user: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    allow_http: bool = False
    selectors: Annotated[dict[str, str], AfterValidator(_selectors)] = Field(default_factory=dict)


class WikiConfig(_ConfigSection):
    api: Annotated[str, AfterValidator(api_url)]
    user: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    allow_http: bool = False
    strict_saves: bool = True


class BotConfig(_ConfigSection):
    ledger: Annotated[Path, AfterValidator(_file)] = Path("nomicbot.sqlite")
    every: Period | None = None  # with none, it depends on how lively play is
    timeout: Period = timedelta(seconds=30)
    margin: Duration = timedelta(seconds=10)
    status_page: bool = True
    contact: Annotated[str, AfterValidator(_contact)] = ""

    @property
    def usual_pause(self) -> timedelta:
        """The time between polls while nobody is playing."""
        return self.every or timedelta(seconds=60)


class UpkeepConfig(_ConfigSection):
    add_rows: bool = True
    idle_rows: bool = True
    check_edits: bool = True
    explain_edits: bool = False
    defaults: dict[str, str] = Field(default_factory=dict)


class BeaconConfig(_ConfigSection):
    urls: Annotated[tuple[Annotated[str, AfterValidator(web_address)], ...], OneOrMore] = ()
    chain: Annotated[str, AnyCase, AfterValidator(_chain_hash)] = QUICKNET
    margin: Period = timedelta(seconds=10)


class ConsoleConfig(_ConfigSection):
    post: PostId  # where sign-in codes count
    host: Name = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65535)] = 8770
    url: Annotated[str, AfterValidator(_secure_address)] | None = None

    @model_validator(mode="after")
    def _is_private_or_secure(self) -> Self:
        if not _is_loopback(self.host) and not (self.url or "").startswith("https:"):
            raise BadKey("host", 'is not this machine alone, so `url` must give the console\'s "https://" address')
        return self

    @property
    def address(self) -> str:
        """Where people open the console."""
        return self.url or f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


class Config(_ConfigSection):
    game: GameConfig
    blog: BlogConfig
    wiki: WikiConfig
    bot: BotConfig = BotConfig.model_construct()
    upkeep: UpkeepConfig = UpkeepConfig.model_construct()
    beacon: BeaconConfig = BeaconConfig.model_construct()
    console: ConsoleConfig | None = None
    packs: dict[str, dict[str, Any]] = Field(default_factory=dict)
    names: dict[str, Name] = Field(default_factory=dict)
    terms: Annotated[dict[str, str], AfterValidator(_terms)] = Field(default_factory=dict)
    columns: dict[str, Name] = Field(default_factory=dict)
    tables: dict[str, Title] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_beacon_if_needed(self) -> Self:
        if self.game.dice == "beacon" and not self.beacon.urls:
            raise BadKey("beacon", 'needs `urls`, since `dice` is "beacon". config.example.toml has drand\'s addresses')
        return self


SECTIONS: dict[str, type[TomlTable]] = {
    name: kind
    for name, field in Config.model_fields.items()
    for kind in (field.annotation, *get_args(field.annotation))
    if isinstance(kind, type) and issubclass(kind, TomlTable)
}


def read_config(path: Path) -> tuple[Config, TomlFile]:
    if not path.exists():
        raise UsageError(f"There is no config at {path}. Write one with `nomicbot init`, or name it with --config.")
    file = TomlFile(path)
    if not file.data:
        raise UsageError(f"{path} has no settings in it. Delete it, and write one with `nomicbot init`.")
    return file.validate(Config, file.data), file
