"""The case format. It is stable: add to it, and give each new key a default."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from bot.config.files import A_HUNDRED_YEARS, Duration, Instant, TomlFile, TomlTable, decode_text, read_text
from bot.config.model import AnyCase, Mode, Name, OneOrMore
from bot.config.packs import BUILT_IN, Packs, load_packs
from bot.engine.ruling import Verdict
from bot.errors import UsageError
from bot.ledger.hand_edit import EditVerdictName
from parsers.blog.messages import Status
from parsers.names import fold

TRACKER = "Gamestate"
_USUAL_TITLES = {fold(title): title for title in (TRACKER, "Ruleset", "Main Page", "House Rules")}


def _cells(cells: object) -> object:
    """Numbers may be written with or without quotes."""

    def cell(value: object) -> object:
        if value is False or isinstance(value, str):
            return value
        if isinstance(value, int | float) and value is not True:
            return str(value)
        raise ValueError(f"has {value!r}, but a cell is text in quotes, or false for a row that is gone")

    if not isinstance(cells, dict):
        return cells
    return {
        name: {column: cell(each) for column, each in value.items()} if isinstance(value, dict) else cell(value)
        for name, value in cells.items()
    }


def page_title(title: str) -> str:
    return _USUAL_TITLES.get(fold(title.replace("_", " ")), title)


Cells = Annotated[dict[str, Any], BeforeValidator(_cells)]


class Step(TomlTable):
    wait: Duration = timedelta(minutes=1)
    down: StrictBool = False
    by: Name | None = None
    post: str | None = None
    status: Annotated[Status | None, AnyCase] = None
    on: int | None = None
    text: str | None = None
    set: Cells | None = None
    page: Annotated[str, AfterValidator(page_title)] | None = None
    replace: tuple[str, str] | None = None
    summary: str = ""  # of a hand edit
    private: dict[str, str] | None = None
    privately: str | None = None  # a private order
    verdict: Annotated[Verdict | EditVerdictName | None, AnyCase] = Field(default=None, alias="is")
    moves: Annotated[tuple[str, ...] | None, OneOrMore] = None  # that explain a hand edit
    says: Annotated[tuple[str, ...], OneOrMore] = ()
    told: Annotated[tuple[str, ...], OneOrMore] = ()  # in private, to `by` or else to anyone

    @property
    def is_message(self) -> bool:
        return self.text is not None or self.post is not None or self.privately is not None

    @property
    def is_tracker_edit(self) -> bool:
        return self.set is not None or (self.replace is not None and self.page in (None, TRACKER))

    @property
    def is_resolution(self) -> bool:
        """Whether an admin gives the proposal of an earlier step its `status`."""
        return self.status is not None and self.on is not None and not self.is_message

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        kinds = [self.is_message, self.set is not None, self.replace is not None, self.private is not None]
        kinds.append(self.is_resolution)
        if sum(kinds) > 1 or (self.post is not None and self.on is not None):
            raise ValueError("must be just one of a post, a comment, `set`, `replace` and `private`")
        if self.privately is not None and (self.text, self.post, self.on) != (None, None, None):
            raise ValueError("has `privately`, which is on no post, so it takes no `text`, `post` or `on`")
        if any(kinds) and self.by is None:
            raise ValueError("needs `by`")
        if self.by is not None and not any(kinds) and not self.told:
            raise ValueError("has `by`, but no `text`, `set`, `replace` or `private`")
        if self.on is not None and not (self.is_message or self.is_resolution):
            raise ValueError("has `on`, which belongs on a post or comment")
        if self.page is not None and self.replace is None:
            raise ValueError("has `page`, but no `replace`")
        return self

    @model_validator(mode="after")
    def _expects_what_can_be(self) -> Self:
        if self.moves is not None and not self.is_tracker_edit:
            raise ValueError("has `moves`, which belongs on a hand edit of the tracker")
        if self.verdict and not (self.is_message or self.is_tracker_edit):
            raise ValueError("has `is`, which belongs on a post, a comment or a hand edit of the tracker")
        what, verdicts = ("message", Verdict) if self.is_message else ("hand edit", EditVerdictName)
        if self.verdict and self.verdict not in get_args(verdicts):
            raise ValueError(f'has `is = "{self.verdict}"`, but a {what} is one of {", ".join(get_args(verdicts))}')
        return self


class ExpectedTally(TomlTable):
    for_: int | None = Field(None, alias="for")
    against: int | None = None
    state: Annotated[str | None, AnyCase] = None
    riders: dict[str, bool] | None = None
    conditions: dict[str, str] | None = None


class Case(TomlTable):
    title: str = "Untitled"
    packs: Annotated[tuple[Name, ...], OneOrMore]
    emperor: Name
    admins: Annotated[tuple[Name, ...], OneOrMore] = ()
    mode: Mode = "referee"
    explain_edits: StrictBool = False
    pages: dict[str, str]  # a file's path; or, if it has a line break, the text itself
    settings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    players: tuple[Name, ...] | None = None
    begins: Instant = datetime(2024, 3, 4, 10, tzinfo=UTC)
    start: Cells = Field(default_factory=dict)
    dice: tuple[str, ...] = ()
    seed: int | None = None  # of the rolls that are made once `dice` runs out
    reported: StrictBool = False  # players report the public rolls, so `dice` has only the secret ones
    steps: tuple[Step, ...] = Field((), fail_fast=True)  # or a slip in every step of a long case would fill memory
    end: Cells | None = None
    never: Annotated[tuple[Name, ...], OneOrMore] = ()  # texts that the bot may write nowhere in public
    shows: dict[str, Annotated[tuple[str, ...], OneOrMore]] = Field(default_factory=dict)  # final wikitext, by page
    tallies: dict[int, ExpectedTally] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _refers_to_posts(self) -> Self:
        def is_post(number: int) -> bool:
            return 1 <= number <= len(self.steps) and self.steps[number - 1].post is not None

        for number, step in enumerate(self.steps, 1):
            if step.on is not None and not (step.on < number and is_post(step.on)):
                raise ValueError(f"has `on = {step.on}` in step {number}, but step {step.on} is no earlier post")
            if step.is_tracker_edit and (step.verdict or step.moves is not None) and not self.explain_edits:
                raise ValueError(f"has `is` or `moves` on a hand edit in step {number}, but no `explain_edits = true`")
        if wrong := [number for number in self.tallies if not is_post(number)]:
            raise ValueError(f"has a tally for step {wrong[0]}, which is no post")
        if TRACKER not in map(page_title, self.pages):
            raise ValueError(f"has no {TRACKER} among its `pages`")
        if sum((step.wait for step in self.steps), timedelta()) > A_HUNDRED_YEARS:
            raise ValueError("lasts more than a hundred years")
        return self


@dataclass(frozen=True)
class LoadedCase:
    case: Case
    pages: dict[str, str]  # wikitext by title
    packs: Packs
    path: Path


def read_cases(path: Path, text: str | None = None, uploaded: Mapping[str, bytes] | None = None) -> list[LoadedCase]:
    """The cases in a file. Keys at its top are defaults for each.

    With `uploaded`, files by their bare names, nothing is read from disk and only built-in packs are loaded.
    """
    file = TomlFile(path, text if uploaded is None else decode_text(uploaded[path.name], path))
    defaults = {key: value for key, value in file.data.items() if key != "case"}
    tables = file.data.get("case", [{}] if "steps" in defaults else [])
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise UsageError(f"{path} has no cases. Each begins with a line `[[case]]`.")
    return [_load(file, defaults | table, index, uploaded) for index, table in enumerate(tables)]


def _load(file: TomlFile, data: dict[str, Any], index: int, uploaded: Mapping[str, bytes] | None) -> LoadedCase:
    case, folder = file.validate(Case, data, ("case", index)), file.path.parent

    def complain(keys: tuple[str, ...], cause: str) -> str:
        return file.complaint(keys if keys == ("packs",) else ("settings", *keys), cause)

    def read_page(given: str) -> str:
        if uploaded is None:
            return read_text(folder / given)
        name = PureWindowsPath(given).name  # which splits at either kind of slash
        if name not in uploaded:
            raise UsageError(f'{file.path} needs the page file "{name}". Choose it together with the case file.')
        return decode_text(uploaded[name], Path(name))

    if uploaded is not None and (foreign := [name for name in case.packs if name.lower() not in BUILT_IN]):
        cause = f'has "{foreign[0]}", but an uploaded case may use only the built-in packs: {", ".join(BUILT_IN)}'
        raise UsageError(complain(("packs",), cause))
    pages = {page_title(title): given if "\n" in given else read_page(given) for title, given in case.pages.items()}
    return LoadedCase(case, pages, load_packs(case.packs, case.settings, folder, complain), file.path)
