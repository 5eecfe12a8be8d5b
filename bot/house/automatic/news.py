"""Cues that listen: for moves, proposals, players who come and go, and the ends of Events."""

import re
from collections.abc import Mapping

from bot.engine.news import NewsKind
from bot.engine.rows import Event
from bot.engine.triggers import Firing, Heard
from bot.house.automatic.cue import Cue, table_called
from bot.house.layout import Table
from bot.house.play import Play
from bot.house.resolve import Given
from bot.house.values import Ref, Value, listed, spellings
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.house.when import Does, Makes, Resolved, as_phrases
from parsers.names import did_you_mean, excerpt, fold

AUTHOR = "author"
_VOTES = {"voted FOR": ["for"], "voted AGAINST": ["against"], "voted DEFERENTIAL": ["deferential"]}
_VOTES["voted"] = ["for", "against", "deferential", "veto"]
_SAID: dict[NewsKind, str] = {
    "enacted": "is enacted",
    "failed": "fails or is vetoed",
    "joined": "joins for the first time",
    "idle": "goes idle",
    "returned": "returns from being idle",
    "ended": "ends",
}


def _players(world: World, noun: str) -> Table:
    if table_called(world, noun) is not world.players:
        raise Mistake(f"Only a player does that, and {excerpt(noun)} is not what players are called.")
    return world.players


def _said(kinds: tuple[NewsKind, ...]) -> str:
    return ", or ".join(_SAID[kind] for kind in kinds)


def does(world: World, when: Does) -> Cue:
    if "ended" not in when.deeds:
        noun = when.noun.removeprefix("new ") if when.deeds == ("joined",) else when.noun
        return Cue(Heard(when.deeds), f"each time that a player {_said(when.deeds)}", _players(world, noun))
    table = world.noun(when.noun)
    if when.deeds != ("ended",) or not table or not issubclass(world.classes.get(table.name, object), Event):
        raise Mistake(f'{excerpt(when.noun)} is not an Event: no row says "open a {when.noun} for 24 hours".')
    return Cue(
        Heard(when.deeds, (table.name,)), f"each time that any {table.name} ends, early or at its deadline", table
    )


def resolved(world: World, when: Resolved) -> Cue:
    players = world.players

    def values(play: Play, firing: Firing) -> list[Value]:
        assert firing.news and firing.news.proposal
        proposal = firing.news.proposal
        play.me = Ref(proposal.author if when.noun else "", players.name)
        votes = {fold(player): vote for player, vote in proposal.votes.items()}
        voters = [[row for row in play.rows(players) if votes.get(fold(row)) in wanted] for wanted in _VOTES.values()]
        return [Ref(proposal.author, players.name), proposal.title, list(proposal.tags), *voters]

    given = (
        Given(AUTHOR, "row", players, of="proposal"),
        Given("title", "text", of="proposal"),
        Given("tags", "list", of="proposal"),
        *(Given(name, "row", players, many=True) for name in _VOTES),
    )
    subject = _players(world, when.noun) if when.noun else None
    return Cue(Heard(when.deeds), f"each time that a proposal {_said(when.deeds)}", subject, None, given, values)


def makes(world: World, when: Makes, moves: Mapping[str, HouseRow]) -> Cue:
    """`moves` are the rows that have phrases, by their actions' names."""
    players = _players(world, when.noun)
    found = {name: moves[name].title for kind in when.kinds for name in _moves_of_kind(kind, moves)}
    which = f"the move {listed([excerpt(title) for title in found.values()], 'or')}" if found else "any move"
    return Cue(Heard(("move",), tuple(found)), f"after a player makes {which}", players)


def makes_phrase(world: World, text: str, moves: Mapping[str, HouseRow]) -> Cue | None:
    """Such as "a player buys", for the moves that begin "I buy"."""
    for noun, start in as_phrases(text):
        titles = tuple(row.title for row in moves.values() if re.match(rf"{re.escape(start)}\b", fold(row.title)))
        if titles and world.noun(noun) is world.players:
            return makes(world, Makes(noun, titles), moves)
    return None


def names_of(row: HouseRow) -> list[str]:
    """Its Kinds, its Name and its phrase."""
    names = [*re.split(r"[,;\n]| and ", row["Kind"]), row["Name"], row.title, row.title.rstrip(".!")]
    return [name.strip() for name in names if name.strip()]


def _moves_of_kind(kind: str, moves: Mapping[str, HouseRow]) -> list[str]:
    for wanted in (fold(kind), re.sub(r" (?:move|action)$", "", fold(kind))):
        if found := [name for name, row in moves.items() if wanted in spellings(names_of(row))]:
            return found
    hint = did_you_mean(kind, [name for row in moves.values() for name in names_of(row)])
    raise Mistake(f"No row has {excerpt(kind)} as its Kind or its Name.{hint}")
