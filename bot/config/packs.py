"""Loading the packs that a config or a case names, and checking their settings."""

import importlib
import sys
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bot.config.files import read_text
from bot.engine.game import Game
from bot.engine.pack import Pack, PackSpec, spec_of
from bot.engine.settings import conform
from bot.engine.specs import settings_in
from bot.errors import UsageError
from bot.votes import VoteRules
from parsers.names import did_you_mean

PYTHON_PACKS = ("fights", "challenges", "raids", "mines")
BUILT_IN = (*PYTHON_PACKS, "votes", "house")

# Words a complaint about the value at these keys of a file.
Complain = Callable[[tuple[str, ...], str], str]


@dataclass(frozen=True)
class Packs:
    python: Sequence[PackSpec]
    settings: Mapping[str, Mapping[str, Any]]  # only those that the user gave, by pack
    sources: Sequence[str] = ()  # the text of each pack that is the user's own


def load_packs(
    names: Sequence[str], settings: Mapping[str, Mapping[str, Any]], folder: Path, complain: Complain
) -> Packs:
    """`complain` gets ("packs",) for a name, and (pack, key) for a setting."""
    python: list[PackSpec] = []
    sources: list[str] = []
    defaults: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys(name.lower() if name.lower() in BUILT_IN else name for name in names):
        if name == "votes":
            defaults[name] = asdict(VoteRules())
        elif name == "house":
            defaults[name] = _defaults(Game)
        elif name in PYTHON_PACKS or name.lower().endswith(".py"):
            if name in PYTHON_PACKS:
                pack = built_in(name)
            else:
                sources.append(read_text(folder / name))
                pack = _from_file(folder / name, sources[-1])
            if pack.name.lower() in defaults:
                raise UsageError(complain(("packs",), f"has two packs called {pack.name}"))
            python.append(pack)
            defaults[pack.name.lower()] = _defaults(pack.game)
        else:
            hint = did_you_mean(name, BUILT_IN) or f" The packs are {', '.join(BUILT_IN)}, or the path of a .py file."
            raise UsageError(complain(("packs",), f'has "{name}", which is not a pack.{hint}'))
    spellings = {pack.name.lower(): pack.name for pack in python}
    checked = {}
    for name, given in settings.items():
        if name.lower() not in defaults:
            raise UsageError(complain((name,), f"is not one of this game's packs.{did_you_mean(name, defaults)}"))
        checked[spellings.get(name.lower(), name.lower())] = {
            key: _checked(name, key, value, defaults[name.lower()], complain) for key, value in given.items()
        }
    return Packs(python, checked, sources)


def built_in(name: str) -> PackSpec:
    return spec_of(importlib.import_module(f"bot.packs.{name}").pack)


def _defaults(game: type[Game]) -> dict[str, Any]:
    return {setting.name: setting.like for setting in settings_in(game)}


def _checked(pack: str, key: str, value: Any, defaults: Mapping[str, Any], complain: Complain) -> Any:
    if key not in defaults:
        hint = did_you_mean(key, defaults) or f" Its settings are {', '.join(defaults)}."
        raise UsageError(complain((pack, key), f"is not a setting of that pack.{hint}"))
    try:
        checked = conform(value, defaults[key])
        if pack.lower() == "votes":
            VoteRules(**{key: checked})
    except ValueError as error:
        raise UsageError(complain((pack, key), str(error).removeprefix(f"{key} "))) from None
    return checked


def _from_file(path: Path, source: str) -> PackSpec:
    """Run a user's pack. It is their own code, named in their own config."""
    module = types.ModuleType(f"nomicbot_pack_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and type hints look their module up
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
        raise UsageError(f"{path}, line {line}: the pack cannot be loaded ({type(error).__name__}: {error}).") from None
    pack = getattr(module, "pack", None)
    if not isinstance(pack, Pack):
        raise UsageError(f'{path} must define `pack = Pack("name", ...)`.')
    spec = spec_of(pack)
    spec.is_guarded = True
    return spec
