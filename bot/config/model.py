"""The config's keys. They are stable: add to them, and give each a default."""

import re
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from bot.config.files import Duration, Instant, Section, TomlFile
from bot.errors import UsageError
from parsers.terms import Renaming

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str | int | date) else value)
_DAY = r"(?:(\d{4})-)?(\d\d)-(\d\d)"


def _web_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise ValueError('must be a web address that begins with "https://"')
    if "@" in parts.netloc:
        raise ValueError("must not hold a user name or password")
    return parts._replace(query="", fragment="").geturl().rstrip("/")


def blog_url(url: str) -> str:
    return _web_address(url).removesuffix("/index.php")


def api_url(url: str) -> str:
    return re.sub(r"/(?:index|api)\.php(?:/.*)?$", "", _web_address(url)) + "/api.php"


def _title(title: str) -> str:
    if re.search(r"[#<>\[\]|{}]|://", title):
        raise ValueError("must be a wiki page's title, not its address, and titles have none of # < > [ ] | { }")
    return " ".join(title.replace("_", " ").split())


def _post_id(post: str) -> str:
    """A post's id, from that or from its address."""
    parts = urlsplit(post)
    numbered = re.search(r"\bp=(\d+)", parts.query)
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
        Renaming(old, new)
    return terms


def _at_least_a_second(span: timedelta) -> timedelta:
    if span < timedelta(seconds=1):
        raise ValueError("must be a second or more")
    return span


Title = Annotated[Name, AfterValidator(_title)]
Period = Annotated[Duration, AfterValidator(_at_least_a_second)]
DiceMode = Annotated[Literal["bot", "reported"], _AnyCase]


class GameConfig(Section):
    emperor: Name
    tracker: Title
    packs: Annotated[tuple[Name, ...], OneOrMore]
    mode: Annotated[Literal["referee", "advise"], _AnyCase]
    dice: DiceMode = "bot"
    since: Instant | None = None
    admins: Annotated[tuple[Name, ...], OneOrMore] = ()
    standing: Annotated[tuple[Annotated[Name, AfterValidator(_post_id)], ...], OneOrMore] = ()
    ruleset: Title = "Ruleset"
    house_rules: Title = "House Rules"
    hiatus: Annotated[tuple[Annotated[str, BeforeValidator(_hiatus)], ...], OneOrMore] = ()
    reminder: Duration = timedelta(hours=4)

    def uses(self, pack: str) -> bool:
        return any(name.lower() == pack for name in self.packs)


class BlogConfig(Section):
    kind: Annotated[Literal["blognomic", "wordpress"], _AnyCase]
    url: Annotated[str, AfterValidator(blog_url)]
    user: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    allow_http: bool = False
    selectors: dict[str, str] = Field(default_factory=dict)


class WikiConfig(Section):
    api: Annotated[str, AfterValidator(api_url)]
    user: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    allow_http: bool = False
    strict_saves: bool = True


class BotConfig(Section):
    ledger: Path = Path("nomicbot.sqlite")
    every: Period = timedelta(seconds=60)
    timeout: Period = timedelta(seconds=30)
    margin: Duration = timedelta(seconds=10)
    status_page: bool = True


class UpkeepConfig(Section):
    add_rows: bool = True
    idle_rows: bool = True
    check_edits: bool = True
    defaults: dict[str, str] = Field(default_factory=dict)


class Config(Section):
    game: GameConfig
    blog: BlogConfig
    wiki: WikiConfig
    bot: BotConfig = BotConfig.model_construct()
    upkeep: UpkeepConfig = UpkeepConfig.model_construct()
    packs: dict[str, dict[str, Any]] = Field(default_factory=dict)
    names: dict[str, Name] = Field(default_factory=dict)
    terms: Annotated[dict[str, str], AfterValidator(_terms)] = Field(default_factory=dict)
    columns: dict[str, Name] = Field(default_factory=dict)
    tables: dict[str, Title] = Field(default_factory=dict)


def read_config(path: Path) -> tuple[Config, TomlFile]:
    if not path.exists():
        raise UsageError(f"There is no config at {path}. Write one with `nomicbot init`, or name it with --config.")
    file = TomlFile(path)
    return file.validate(Config, file.data), file
