"""Inputs to start from, out of the samples and the other tests."""

import ast
import json
import re
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

from bot.dice.beacon import ChainInfo, Round, Terms
from bot.dice.log import Beacon, LoggedRoll, extend_log
from tests.fuzz.targets import BLOG_FRAMES, BLOG_PAGES, CHAIN, HOUSE_FRAMES, RULE_FRAMES, TABLE_FRAMES, choosing
from tests.parsers.wikisoup import CELLS
from tests.servers import beacon
from tests.test_dice_log import ROLLS

TESTS = Path(__file__).parents[1]
_OF_KNIGHTS = ("house/test_language.py", "house/test_mistakes.py", "house/test_page.py")
_OF_SETTLERS = ("house/test_wording.py", "house/test_terms.py", "house/automatic/test_*.py")
_LIKELY_FRAMES = {
    r"\{\|": ["page"],
    r"\|\|": ["column"],
    r"^I \w+ .*\{": ["phrase"],
    r"^(?:once|twice|daily|weekly|\d+ times)": ["limit"],
    r"^(?:anyone|emperor|admin|the Emperor)": ["who"],
    r"^(?:every|when|on|at|an? (?:player|proposal))\b|days? after": ["when"],
    r"(?i)\b(?:gain|lose|set|spend|may|add|remove|give|\w+crease)": ["effects"],
    r"\b(?:is|has|have|am|whose)\b|[<>+]": ["requires", "term"],
    "": ["effects"],
}


def _files(*patterns):
    return [path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(TESTS.glob(pattern))]


def _literals(*patterns):
    """The strings in these test modules."""
    nodes = (node for source in _files(*patterns) for node in ast.walk(ast.parse(source)))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return list(dict.fromkeys(filter(None, texts)))


def speech():
    typography = json.loads(*_files("samples/typography.json"))
    return _literals("parsers/test_speech.py") + [html for sample in typography for html in sample.values()]


def phrases():
    talk = [line for text in _files("talk/*.txt") for line in text.splitlines() if "I " in line]
    return _literals("parsers/test_phrases.py", "parsers/test_slots.py") + talk[::3]


def tables():
    texts = _literals("parsers/test_tracker*.py", "parsers/test_values.py", "parsers/test_wiki*.py", "test_cells.py")
    pages = [sample["wikitext"] for sample in json.loads(*_files("samples/tables.json"))["tables"]]
    pages += _files("cases/*.wiki") + [text for text in texts if "{|" in text or "'''" in text]
    cells = CELLS + [text for text in texts if "{|" not in text and not text.isalnum()]
    page, cell, single = (choosing(TABLE_FRAMES, frame) for frame in TABLE_FRAMES)
    changes = [f"{cell}{old}\f{new}" for old, new in pairwise(cells)]
    return [*(page + text for text in pages), *changes, *(single + text for text in cells[::5])]


def house():
    texts = [("Knight", text) for text in _literals(*_OF_KNIGHTS) + _files("cases/*rules.wiki")]
    texts += [("Settler", text) for text in _literals(*_OF_SETTLERS)]
    rules = [(players, re.sub(r"^(?:\{.*\}: )?\?? ?", "", text)) for players, text in texts if _may_be_a_rule(text)]
    rules += [("Knight", f"Luck || {kind} || 0 to 10 || 1") for kind in ("number", "hidden list", "secret text")]
    return [
        choosing(HOUSE_FRAMES, (players, RULE_FRAMES[frame])) + text
        for players, text in rules
        for frame in _likely_frames(text)
    ]


def _may_be_a_rule(text):
    return "{|" in text or (" " in text and not re.search(r"\w=", text) and len(text) < 200)


def _likely_frames(text):
    return next(frames for pattern, frames in _LIKELY_FRAMES.items() if re.search(pattern, text))


def blog_pages():
    marked_up = [text for text in _literals("parsers/test_blogpages.py") if "<" in text]
    whole, *in_messages = (choosing(BLOG_FRAMES, frame) for frame in BLOG_FRAMES)
    return [whole + page for page in BLOG_PAGES] + [frame + text for frame in in_messages for text in marked_up]


def dice_log():
    said = beacon.describe(beacon.BeaconServer.secret)
    info = ChainInfo("loopnet", beacon.GENESIS, beacon.PERIOD, said["public_key"], said["groupHash"])
    number = info.round_for(ROLLS[0].posted, 30)
    taken = Round(ROLLS[0].posted, number, beacon.sign(beacon.BeaconServer.secret, number))
    with_beacon = [Beacon(info), replace(ROLLS[0], round=taken), replace(ROLLS[1], skipped_by="Fern")]
    odd = LoggedRoll(CHAIN.first_day, "é#1", 1, 2, 2, ("a, b", "'''"), "O'Hara")
    last_day, opening = CHAIN.first_day + timedelta(days=5), extend_log("-", CHAIN, [], None)
    logs = [extend_log(opening, CHAIN, rolls, last_day) for rolls in (ROLLS, [odd])]
    logs.append(extend_log("-", CHAIN, with_beacon, last_day, Terms(info.hash, 30)))
    logs = [log.removeprefix("-\n") for log in logs]
    return [*logs, "\n".join(logs), extend_log(None, CHAIN, ROLLS, last_day).replace("\n*", "\f\n*")]
