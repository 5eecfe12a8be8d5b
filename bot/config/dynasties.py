"""The dynasties that were begun by handover. What each chose is kept beside the ledger, and laid over the config."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bot.config.files import TomlFile
from bot.config.model import Config, read_config
from bot.errors import Trouble, UsageError


@dataclass(frozen=True)
class DynastyKeys:
    chosen: dict[str, Any]  # by key, such as "game.emperor": its value, or None where the config's is dropped
    replaced: dict[str, str]  # by key, what the config had at the time

    @property
    def emperor(self) -> str:
        return str(self.chosen["game.emperor"])

    @property
    def tracker(self) -> str:
        return str(self.chosen["game.tracker"])

    @property
    def ledger(self) -> str:
        """The name of its file."""
        return Path(self.chosen["bot.ledger"]).name


class GameFiles:
    """A config, and the dynasties that have been played with it. There are none until the first handover."""

    def __init__(self, path: Path) -> None:
        self.written, self.file = read_config(path)
        self.home = path.parent / self.written.bot.ledger.expanduser()
        self._list = self.home.with_name(f"{self.home.name}.dynasties")
        self.dynasties = self._read()

    def config(self, ledger: str | None = None) -> Config:
        """As it is now, or as it was for the closed `ledger` of that name."""
        if ledger is not None:
            closed = next((each for each in self.dynasties if each.ledger == ledger), None)
            if closed is None:
                raise UsageError(f"No earlier dynasty has the ledger {ledger}.")
            return self.with_choices(closed.chosen)
        if not self.dynasties:
            return self.written
        now = self.dynasties[-1]
        return self.with_choices({key: value for key, value in now.chosen.items() if not self._is_edited(now, key)})

    def with_choices(self, chosen: dict[str, Any]) -> Config:
        data = {name: dict(table) for name, table in self.file.data.items()}
        for key, value in chosen.items():
            table, _, name = key.partition(".")
            if value is None:
                data.get(table, {}).pop(name, None)
            else:
                data.setdefault(table, {})[name] = value
        return self.file.validate(Config, data)

    def begin(self, chosen: dict[str, Any]) -> None:
        """This is the moment at which the dynasty changes."""
        game = self.written.game
        first = {"game.emperor": game.emperor, "game.tracker": game.tracker, "game.packs": list(game.packs)}
        earlier = self.dynasties or [self._dynasty(first | {"bot.ledger": str(self.written.bot.ledger)})]
        self._write([*earlier, self._dynasty(chosen)])

    def go_back(self) -> None:
        """Return to the dynasty before. The first needs no list."""
        self._write(self.dynasties[:-1] if len(self.dynasties) > 2 else [])

    def forget_overruled(self) -> None:
        """A key that has been edited stays the config's, even if it is later edited back."""
        for now in self.dynasties[-1:]:
            if edited := [key for key in now.replaced if now.replaced[key] and self._is_edited(now, key)]:
                now.replaced.update(dict.fromkeys(edited, ""))
                self._write(self.dynasties)

    def _dynasty(self, chosen: dict[str, Any]) -> DynastyKeys:
        return DynastyKeys(chosen, {key: _value_at(self.file, key) for key in chosen if key != "bot.ledger"})

    def _is_edited(self, dynasty: DynastyKeys, key: str) -> bool:
        return key in dynasty.replaced and dynasty.replaced[key] != _value_at(self.file, key)

    def _read(self) -> list[DynastyKeys]:
        if not os.path.exists(self._list):  # noqa: PTH110 - Path.exists raises where the folder may not be entered
            return []
        try:
            return [DynastyKeys(**each) for each in json.loads(self._list.read_bytes())]
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                f"The list of dynasties, {self._list}, cannot be read: {error}. Restore it from a backup, or give the "
                "config the present dynasty's `emperor`, `tracker`, `packs` and `ledger`."
            ) from None

    def _write(self, dynasties: list[DynastyKeys]) -> None:
        draft = self._list.with_name(f"{self._list.name}-new")
        try:
            with draft.open("w", encoding="utf-8") as file:
                json.dump([asdict(each) for each in dynasties], file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._list)
        except OSError as error:
            raise Trouble(f"The list of dynasties, {self._list}, cannot be written: {error.strerror}.") from None
        self.dynasties = dynasties


def _value_at(file: TomlFile, key: str) -> str:
    table, _, name = key.partition(".")
    return json.dumps(file.data.get(table, {}).get(name), default=str, sort_keys=True)
