"""A seed's story: making it, playing it out, and shrinking one that goes wrong."""

import logging
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from random import Random

from bot.errors import log
from tests.simulation import acts
from tests.simulation.dynasty import Dynasty
from tests.simulation.model.checks import Failure, failures_in
from tests.simulation.model.pages import PLAYERS
from tests.simulation.model.rulings import rulings_in
from tests.simulation.sites import KINDS

_MINUTE = timedelta(minutes=1)
_IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


def lay_a_fault(game, dice):
    game.faults.arm(dice.choice(list(KINDS)), after=dice.choice([0, 0, 0, 1, 2]))


def run_the_bot(game, dice):
    """It tries again until a poll ends well, or until people act once more."""
    for _ in range(dice.choice([2, 12, 90, 90, 90])):
        game.clock.advance(timedelta(seconds=5))
        if game.poll():
            break


def be_down(game, dice):
    """Hours pass, with no poll."""
    game.clock.advance(dice.choice([20, 90, 300, 600]) * _MINUTE)
    game.faults.meet("downtime")


def back_up(game, dice):
    game.note("The ledger is backed up.")
    game.backup = game.ledger.back_up()


def restore(game, dice):
    if game.ledger.back_up() != game.backup:
        game.faults.meet("a backup is restored")
        game.restore()


_EVENTS = acts.ACTS | {be_down: 7, back_up: 5, restore: 2}


def story_of(seed, scenes=20):
    """A scene is a few acts, some faults and the bot's turn. Each step has its own dice, so others can be taken out."""
    dice, steps = Random(seed), [acts.bury] * 3
    # A story lacks some kinds of step altogether, so that the others meet more often.
    weights = [weight * (dice.random() < 0.8) for weight in _EVENTS.values()]
    most_faults = dice.choice([3, 60, 200, 200, 200])
    for _ in range(scenes):
        steps += dice.choices(list(_EVENTS), weights, k=dice.randint(1, 4))
        steps += [*[lay_a_fault] * dice.randint(0, most_faults), run_the_bot]
    return [(step, dice.getrandbits(32)) for step in steps]


@dataclass
class Outcome:
    failures: list[Failure]
    faults: Counter[str]  # that the bot ran into
    done: Counter[str]  # by people and by the bot
    diary: list[str]


def play(seed, story=None):
    """Play the seed's own story, or another in the seed's game."""
    with tempfile.TemporaryDirectory(dir=_IN_MEMORY) as folder, _logged_lines() as lines:
        game = Dynasty(seed, Path(folder), interrupt=acts.interrupt)
        for step, its_seed in story_of(seed) if story is None else story:
            _take(game, step, Random(its_seed))
        _wind_up(game)
        record = game.finish_record()
        record.log = lines
        game.done["ruling by the bot"] = len(rulings_in(record))
        return Outcome(failures_in(record), game.faults.met, game.done, game.diary)


def _take(game, step, dice):
    if step in _EVENTS:
        game.bots_wiki.land_late_saves()
        game.clock.advance(_MINUTE)
    noted = len(game.diary)
    step(game, dice)
    if step in acts.ACTS and len(game.diary) > noted:
        game.done[step.__name__.replace("_", " ")] += 1


@contextmanager
def _logged_lines():
    """The bot's log goes into a list, and nowhere else."""
    lines, handler, usual = [], logging.Handler(), (log.handlers, log.propagate, log.level)
    handler.emit = lambda entry: lines.append(entry.getMessage())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    try:
        yield lines
    finally:
        log.handlers, log.propagate, level = usual
        log.setLevel(level)


def _wind_up(game):
    """The faults stop, and the Emperor does as the status page asks. Then someone moves, and wins."""
    game.note("The faults are over.")
    game.faults.waiting.clear()
    game.bots_blog.hidden.clear()
    game.bots_wiki.land_late_saves()
    _catch_up(game, 16 * _MINUTE)
    _catch_up(game, 130 * _MINUTE)  # the longest pause before a notice is sent again
    acts.mend(game)
    acts.accept_amendment(game, None)
    _catch_up(game)
    _settle_holds(game)
    _catch_up(game, timedelta(hours=6))  # for the Events that were held to end
    _settle_holds(game)
    acts.say(game, PLAYERS[-1], f"I work {next(game.amounts)} hours", game.standing)
    _catch_up(game)
    game.record.status, game.record.ended = game.status(), game.clock.now
    game.clock.advance(timedelta(seconds=1))
    game.blog.set_status(game.post(PLAYERS[-1], "Declaration of Victory: Mine", "I have won."), "enacted")
    _catch_up(game, timedelta(days=1))
    writes = game.count_writes()
    _catch_up(game)
    if game.count_writes() != writes or not game.status()["retired"]:
        game.record.hitches.append("The bot has not come to rest at the dynasty's end.")


def _settle_holds(game):
    for _ in range(60):
        if not (held := game.status()["held"]):
            return
        game.record.holds.append(held)
        ref = held[0]["ref"]
        dismisses = ("approve", ref) in game.record.commands or ref < "H"  # which is about half of them
        acts.command(game, "dismiss" if dismisses else "approve", ref)
        _catch_up(game)


def _catch_up(game, pause=_MINUTE):
    game.clock.advance(pause)
    if not game.poll():
        game.record.hitches.append(f"A poll failed with no fault. {game.diary[-1]}")


def shrink(seed, story, failure):
    """The story without each step that it can spare and still fail in that way."""

    def the_shorter_of(story, shorter):
        still_fails = any(each.rule == failure.rule for each in play(seed, shorter).failures)
        return shorter if still_fails else story

    for kind in dict.fromkeys([lay_a_fault, *(step for step, _ in story)]):
        story = the_shorter_of(story, [each for each in story if each[0] is not kind])
    size = len(story)
    while size := size // 2:
        for start in reversed(range(0, len(story), size)):
            story = the_shorter_of(story, story[:start] + story[start + size :])
    return story
