"""What the bot offers to programs and players, one fact a line. `python -m tests.surface` prints it."""

import inspect

import typer.main

from bot import api
from bot.cli.commands import app
from bot.config.model import SECTIONS, Config
from bot.config.packs import PYTHON_PACKS, built_in
from bot.engine.settings import settings_of
from bot.replay.case import Case, Step, read_cases
from bot.replay.runner import run_case
from bot.reports.status import status_of
from bot.rulings.commands import VERBS
from bot.votes import VoteRules
from tests.audit.past import Past
from tests.play import CASES, Play, loaded_case, page


def _commands(command, name):
    yield f"command {name}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"command {name} argument {place} {argument.name}"
    for option in (each for each in command.params if each not in arguments):
        yield from (f"command {name} {flag}" for flag in option.opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def _keys(model, name):
    return (f"{name}.{field.alias or key}" for key, field in model.model_fields.items())


def _files():
    yield from _keys(Config, "config")
    for name, section in SECTIONS.items():
        yield from _keys(section, f"config.{name}")
    for pack in PYTHON_PACKS:
        yield from (f"config.packs.{pack}.{name}" for name in settings_of(built_in(pack).game))
    yield from (f"config.packs.votes.{name}" for name in inspect.signature(VoteRules).parameters)
    yield from _keys(Case, "case")
    yield from _keys(Step, "case.steps")


def _json_keys(value, name):
    named_by_the_game = ("pages", "tallies", "cells", "votes", "riders", "conditions", "omitted", "edits", "private")
    if isinstance(value, list):
        for item in value:
            yield from _json_keys(item, f"{name}[]")
    elif isinstance(value, dict) and not name.endswith(named_by_the_game):
        for key, item in value.items():
            yield f"json {name}.{key}"
            yield from _json_keys(item, f"{name}.{key}")


def _json():
    play = Play(packs=["fights", "votes"], pages={"Ruleset": page("ruleset.wiki")})
    play.fight()
    play.do("Birch", "Hats.", post="Proposal: Hats")
    play.do("Cedar", set={"Cedar": {"Time": "lots"}})
    status = status_of(play.view).as_json()
    yield from _json_keys(status, "status")
    yield from _json_keys(status["tallies"], "tally")
    yield from _json_keys(run_case(read_cases(CASES / "fights.toml")[0]).as_json(), "replay[]")
    edit = {"by": "Cedar", "set": {"Cedar": {"Time": 1}}}
    explained = run_case(loaded_case(explain_edits=True, steps=[edit]))
    yield from _json_keys(list(explained.as_json()["edits"].values()), "replay[].edits")
    past = Past()
    past.edit("Ann", "Ann || 10", "Ann || 99")
    yield from _json_keys(past.audit().as_json(), "audit")


def _comments():
    return (f"comment {verb}" for verb in VERBS if verb != "handover")  # that is "undo handover"


def _parameters(function, name):
    """Each on a line of its own, so that a new optional one changes no line."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, each in enumerate(parameters, 1):
        position = "keyword" if each.kind is each.KEYWORD_ONLY else place
        default = "" if each.default is each.empty else f" = {getattr(each.default, '__name__', repr(each.default))}"
        yield f"api {name}({position}: {each.name}{default})"


def _api():
    for name in api.__all__:
        offered = getattr(api, name)
        yield f"api {name}"
        # Rows and Games are made by the engine, never by a pack.
        if callable(offered) and not (inspect.isclass(offered) and issubclass(offered, api.Row | api.Game)):
            yield from _parameters(offered, name)
        owner = offered if inspect.isclass(offered) else type(offered)
        for member in dir(owner) if owner.__module__.startswith("bot.") else ():
            if not member.startswith("_"):
                yield f"api {name}.{member}"
                if inspect.isfunction(method := getattr(owner, member)):
                    yield from _parameters(method, f"{name}.{member}")


def surface():
    return sorted({*_commands(typer.main.get_command(app), "nomicbot"), *_files(), *_json(), *_comments(), *_api()})


if __name__ == "__main__":
    print("\n".join(surface()))
