"""Reading a TOML file into a model, with errors that name the line and the cause."""

import codecs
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
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*")


def read_duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if not text or _SPAN.sub("", text):
        raise ValueError('must be a number and a unit in quotes, such as "60s", "5m", "24h" or "2d"')
    seconds = sum(float(number) * _UNITS[unit[0]] for number, unit in _SPAN.findall(text))
    if seconds > 36500 * _UNITS["d"]:
        raise ValueError("must be under a hundred years")
    return timedelta(seconds=seconds)


def _read_instant(value: object) -> datetime:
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
Instant = Annotated[datetime, BeforeValidator(_read_instant)]


class Section(BaseModel):
    """A TOML table in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in known:
                raise _UnknownKey(key, known)
        return data


class _UnknownKey(ValueError):
    def __init__(self, key: str, known: list[str]) -> None:
        self.key = key
        if "password" in key.lower():
            super().__init__("is not kept in a file. Set NOMICBOT_BLOG_PASSWORD and NOMICBOT_WIKI_PASSWORD instead")
        else:
            hint = did_you_mean(key, known) or f" The keys here are {', '.join(known)}."
            super().__init__(f"is not a known key.{hint}")


def read_text(path: Path) -> str:
    """A text file as editors really save it: with any byte order mark and any line ends."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes.")
    try:
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


M = TypeVar("M", bound=BaseModel)


class TomlFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self._text = read_text(path) if text is None else text
        try:
            self.data = tomllib.loads(self._text)
        except RecursionError:
            raise UsageError(f"{path} is nested too deeply.") from None
        except ValueError as error:
            raise UsageError(self._syntax_error(str(error))) from None

    def _syntax_error(self, message: str) -> str:
        place = re.search(r" \(at line (\d+), column \d+\)", message)
        if not place:
            return f"{self.path} is not valid TOML: {message}."
        line = self._text.split("\n")[int(place[1]) - 1]
        hint = ""
        if re.search("[“”‘’]", line):
            hint = ' Use straight quotes ("), not curled ones.'
        elif re.search(r"[\u00a0\u200b\ufeff]", line):
            hint = " The line has an invisible character: type it afresh."
        elif "\\" in line:
            hint = " Put text that has backslashes in single quotes."
        elif re.search(r"=\s*[^\s\"'\[{]", line):
            hint = " Text goes in quotes."
        return f"{self.path}, line {place[1]}: this is not valid TOML ({message[: place.start()]}).{hint}"

    def validate(self, model: type[M], data: Any, within: tuple[str | int, ...] = ()) -> M:
        try:
            return model.model_validate(data)
        except ValidationError as failure:
            complaints = [self.complaint(*_explain(error, within)) for error in failure.errors()]
            raise UsageError("\n".join(list(dict.fromkeys(complaints))[:10])) from None

    def complaint(self, keys: tuple[str | int, ...], cause: str) -> str:
        line = self._line_of(keys)
        name = ".".join(str(key + 1) if isinstance(key, int) else key for key in keys)
        sentence = f"{name} {cause}".strip()
        return f"{self.path}{f', line {line}' if line else ''}: {sentence}{'' if sentence[-1] in '.?' else '.'}"

    def _line_of(self, keys: tuple[str | int, ...]) -> int | None:
        """Where the keys stand, as nearly as searching for each after the one before can tell."""
        position, found, header = 0, False, ""
        for key in keys:
            if isinstance(key, int):
                pattern = rf"^\s*\[\[{header}\]\]" if f"[[{header}]]" in self._text else r"^\s*\{"
                matches = list(re.compile(pattern, re.MULTILINE).finditer(self._text, position))
                match = matches[key] if key < len(matches) else None
            else:
                header = re.escape(key)
                pattern = rf"^[^#\n]*?(?<![\w-]){header}[\"']?\s*[=.\]]"
                match = re.compile(pattern, re.MULTILINE | re.IGNORECASE).search(self._text, position)
            if match:
                position, found = self._text.rfind("\n", 0, match.end()) + 1, True
        return self._text.count("\n", 0, position) + 1 if found else None


def _explain(error: typing.Mapping[str, Any], within: tuple[str | int, ...]) -> tuple[tuple[str | int, ...], str]:
    keys = (*within, *error["loc"])
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        return (*keys, cause.key), str(cause)
    if error["type"] == "missing":
        return keys, "is missing"
    if error["type"] in ("model_type", "dict_type"):
        return keys, "must be a table"
    if error["type"] in ("list_type", "tuple_type"):
        return keys, "must be a list, in square brackets"
    return keys, str(cause or error["msg"].replace("Input should", "must").replace("String should", "must"))
