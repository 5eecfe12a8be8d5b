"""Reading a TOML file into a model, with errors that name the line and the cause."""

import json
import re
import tomllib
import typing
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from bot.errors import UsageError
from parsers.names import did_you_mean

MAX_FILE_BYTES = 20_000_000
MAX_FILE_TABLES = 250_000  # tables and lists; once read, a step of a case takes over a kilobyte
A_HUNDRED_YEARS = timedelta(days=36500)  # the longest duration, and the longest case
_MAX_COMPLAINTS = 10
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_UNIT = r"s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:(?:ee)?ks?)?"
_SPAN = re.compile(rf"(\d{{1,9}}(?:\.\d+)?)\s*({_UNIT})\s*")
# A table's header, which is kept; else a comment, or a string that is not a key.
_NOT_KEYS = re.compile(
    r"""(^[ \t]*\[[^\n#,]*\][ \t]*(?=#|$)|(?:"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')(?=[ \t]*[=.]))"""
    r"""|#[^\n]*|"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'""",
    re.MULTILINE | re.DOTALL,
)
_FENCES = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_INVISIBLE = str.maketrans("\u00a0\u202f\u3000", "   ", "\u200b\u2060\ufeff")
_CAUSES = {
    "missing": "is missing",
    "string_type": "must be text, in quotes",
    "path_type": "must be a file's name, in quotes",
    "string_too_short": "must not be empty",
    **dict.fromkeys(("model_type", "dict_type"), "must be a table"),
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list, in square brackets"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "must be a whole number"),
}


def read_duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if not text or _SPAN.sub("", text):
        raise ValueError('must be a number and a unit in quotes, such as "60s", "5m", "24h" or "2d"')
    seconds = sum(float(number) * _UNITS[unit[0]] for number, unit in _SPAN.findall(text))
    if seconds > A_HUNDRED_YEARS.total_seconds():
        raise ValueError("must be under a hundred years")
    return timedelta(seconds=seconds)


def read_instant(value: object) -> datetime:
    if isinstance(value, str):
        try:
            value = datetime.fromisoformat(value.strip())
        except ValueError:
            value = None
    if not isinstance(value, date) or not 1970 < value.year < 3000:
        raise ValueError("must be a date and time, such as 2024-03-04T00:00:00Z")
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


Duration = Annotated[timedelta, BeforeValidator(read_duration)]
Instant = Annotated[datetime, BeforeValidator(read_instant)]


class TomlTable(BaseModel):
    """A TOML table in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise BadKey(key, cls._misplaced(key) or unknown_key(key, known))
        return data

    @classmethod
    def _misplaced(cls, key: str) -> str:
        """Where an unknown key belongs, if that is elsewhere in the file."""
        return ""


class BadKey(ValueError):
    """From the validator of a whole table, a fault in one of its keys."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def unknown_key(key: str, known: list[str]) -> str:
    if re.search(r"password$|^(pass|passwd|pwd?|token|secret)$", key, re.IGNORECASE):
        return "is not kept in a file. Set NOMICBOT_BLOG_PASSWORD and NOMICBOT_WIKI_PASSWORD instead"
    return "is not a known key." + (did_you_mean(key, known) or f" The keys here are {', '.join(known)}.")


def read_text(path: Path) -> str:
    """A text file as editors really save it: with any byte order mark and any line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    return decode_text(raw, path)


def decode_text(raw: bytes, path: Path) -> str:
    if len(raw) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes.")
    encoding = json.detect_encoding(raw)  # UTF-8, 16 or 32, by the byte order mark or else by the zero bytes
    try:
        text = raw.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = len(re.findall(r"\r\n?|\n", error.object[: error.start].decode(encoding, "replace"))) + 1
        raise UsageError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


M = TypeVar("M", bound=BaseModel)


class TomlFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self._text = read_text(path) if text is None else text
        if self._text.count("{") + self._text.count("[") - self._text.count("[[") > MAX_FILE_TABLES:
            raise UsageError(f"{path} has more than {MAX_FILE_TABLES:,} steps, tables and lists. Split it up.")
        try:
            try:
                self.data = tomllib.loads(self._text)
            except tomllib.TOMLDecodeError:  # it may have been copied from a web page
                self._text = _FENCES.sub("", self._text.translate(_INVISIBLE))
                self.data = tomllib.loads(self._text)
        except RecursionError:
            raise UsageError(f"{path} is nested too deeply.") from None
        except ValueError as error:
            raise UsageError(self._syntax_error(str(error))) from None

    def _syntax_error(self, message: str) -> str:
        place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
        if not place:
            return f"{self.path} is not valid TOML: {message}."
        number = int(place[1] or self._text.rstrip().count("\n") + 1)
        line = self._text.split("\n")[number - 1]
        hint = ""
        if re.search("twice|overwrite|Duplicate", message):
            hint = " A key, or a heading in square brackets, may be given only once."
        elif re.search("Unclosed|Unterminated|Illegal character '.n'", message):
            hint = " A closing quote, bracket or comma is missing, here or above."
        elif re.search("[“”‘’]", line):
            hint = ' Use straight quotes ("), not curled ones.'
        elif "\\" in line:
            hint = " Put text that has backslashes in single quotes."
        elif re.search(r"=\s*\[?\s*[^\s\"'\[{]", line):
            hint = " Text goes in quotes."
        elif "Expected '='" in message:
            hint = ' Write key = "value", with quotes round a key that has spaces or punctuation.'
        return f"{self.path}, line {number}: this is not valid TOML ({message[: place.start()]}).{hint}"

    def validate(self, model: type[M], data: Any, within: tuple[str | int, ...] = ()) -> M:
        try:
            return model.model_validate(data)
        except ValidationError as failure:
            causes = dict.fromkeys(_explain(error, within) for error in failure.errors(include_url=False))
            complaints = (self.complaint(*cause) for cause in list(causes)[:_MAX_COMPLAINTS])
            raise UsageError("\n".join(dict.fromkeys(complaints))) from None

    def complaint(self, keys: tuple[str | int, ...], cause: str) -> str:
        line = self._line_of(keys[:-1] if cause == _CAUSES["missing"] else keys)
        name = ".".join(str(key + 1) if isinstance(key, int) else key for key in keys)
        sentence = f"{name} {cause}".strip()
        return f"{self.path}{f', line {line}' if line else ''}: {sentence}{'' if sentence[-1] in '.?' else '.'}"

    def _line_of(self, keys: tuple[str | int, ...]) -> int | None:
        """Where the keys stand, as nearly as searching for each after the one before can tell."""
        text = _NOT_KEYS.sub(lambda match: match[1] or "\n" * match[0].count("\n"), self._text)
        position, found, header = 0, False, ""
        for key in keys:
            if isinstance(key, int):
                pattern = rf"^\s*\[\[{header}\]\]" if f"[[{header}]]" in text else r"^\s*\{"
                matches = list(re.compile(pattern, re.MULTILINE).finditer(text, position))
                match = matches[key] if key < len(matches) else None
            else:
                header = re.escape(key)
                name = rf"(?<![\w-]){header}[\"']?[ \t]*[=.\]]"
                match = None if found else re.search(rf"^[ \t]*\[+[ \t\"']*{name}", text, re.MULTILINE)
                match = match or re.compile(name, re.IGNORECASE).search(text, position)
            if match:
                position, found = text.rfind("\n", 0, match.end()) + 1, True
        return text.count("\n", 0, position) + 1 if found else None


def _explain(error: typing.Mapping[str, Any], within: tuple[str | int, ...]) -> tuple[tuple[str | int, ...], str]:
    keys = (*within, *error["loc"])
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, BadKey):
        return (*keys, cause.key), str(cause)
    general = error["msg"].replace("Input should", "must").replace("String should", "must")
    return keys, str(cause or _CAUSES.get(error["type"], general))
