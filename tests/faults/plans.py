"""Playing games with faults, and holding each to the same game without any."""

from collections import Counter
from dataclasses import fields
from functools import cache
from itertools import count, cycle, islice
from pprint import pformat
from random import Random

from bot.reports.diffs import text_diff
from tests.faults.kinds import GROUPS, killed_at
from tests.faults.rig import Rig
from tests.faults.scripts import SCRIPTS
from tests.faults.wordpress import WordPressRig

KINDS = {name: fault for group in GROUPS.values() for name, fault in group.items()}
_CUT = "blog: a thread is cut at 100 comments"  # which matters only in a scene that ends an Event


def _rig(mediawiki, wordpress, pack, **options):
    return WordPressRig(mediawiki, wordpress, pack, **options) if wordpress else Rig(mediawiki, pack, **options)


@cache
def fault_free(mediawiki, pack, wordpress=None):
    """The outcome after each scene."""
    outcomes = []
    with _rig(mediawiki, wordpress, pack) as rig:
        for scene in SCRIPTS[pack]:
            rig.play(scene)
            outcomes.append(rig.outcome())
    return outcomes


def _check(rig, expected, story):
    found = rig.outcome().without(rig.extra_notices)
    for field in fields(found):
        is_now, should_be = getattr(found, field.name), getattr(expected, field.name)
        diff = text_diff(pformat(should_be, width=500), pformat(is_now, width=500))
        assert is_now == should_be, f"{story}\nThere is a difference in the {field.name}:\n{diff}"


def play(mediawiki, pack, plan, seed, wordpress=None, **options):
    """`plan` names the faults for each scene. Gives those that really happened, or fails if they changed anything."""
    expected = fault_free(mediawiki, pack, wordpress)
    fired, story = Counter(), [f"A game of {pack}, with the seed {seed}."]
    with _rig(mediawiki, wordpress, pack, **options) as rig:
        try:
            for number, (scene, names) in enumerate(zip(SCRIPTS[pack], plan, strict=False)):
                story.append(f"Scene {number}: {'; '.join(names)}")
                faults = {name: KINDS[name](rig, Random(f"{seed} {number} {name}")) for name in names}
                fired.update(rig.play(scene, faults))
            _check(rig, expected[len(plan) - 1], "Faults changed the game.")
        except Exception as error:
            error.add_note("\n".join(story))
            raise
    return fired


def play_at_random(mediawiki, seed, wordpress=None):
    """One game, most of whose scenes have a fault on the wiki, one on the blog and one on the bot's own machine."""
    chance, groups = Random(seed), ("host", "wiki", "wordpress" if wordpress else "blog")
    pack = chance.choice(list(SCRIPTS))
    plan = []
    for scene in SCRIPTS[pack]:
        names = {name: chance.choice(list(GROUPS[name])) for name in groups if chance.random() < 0.85}
        if scene.ends and not wordpress and chance.random() < 0.5:
            names["blog"] = _CUT
        plan.append([names[group] for group in GROUPS if group in names])
    return play(mediawiki, pack, plan, seed, wordpress)


def kinds_in(*groups):
    return {name for group in groups for name in GROUPS[group]}


def play_every_kind(mediawiki, groups, most_games, packs=("fights", "raids"), wordpress=None):
    """Games in which each scene has the faults that have been tried least of those yet to happen."""
    fired, tried = Counter(), Counter()
    for seed, pack in enumerate(islice(cycle(packs), most_games)):
        plan = []
        for scene in SCRIPTS[pack]:
            left = KINDS.keys() - fired.keys() - {name for names in plan for name in names}
            wanted = [[name for name in GROUPS[group] if name in left] for group in groups] if scene.acts else []
            names = [min(group, key=tried.__getitem__) for group in wanted if group]
            plan.append([_CUT] if scene.ends and "blog" in groups and not fired[_CUT] else names)
            tried.update(plan[-1])
        while not plan[-1]:
            plan.pop()
        fired += play(mediawiki, pack, plan, seed, wordpress, most_skipped=0)
        if fired.keys() == kinds_in(*groups):
            break
    return fired


def kill_at_every_point(mediawiki, pack):
    """One game for each point: every poll that gets so far is killed there. Yields how many were, game by game."""
    expected, script = fault_free(mediawiki, pack), SCRIPTS[pack]
    for point in count():
        with Rig(mediawiki, pack) as rig:
            killed = [bool(rig.play(scene, {"killed": killed_at(point, rig)})) for scene in script]
            _check(rig, expected[len(script) - 1], f"A game of {pack}, killed at point {point}.")
        if not any(killed):
            return
        yield sum(killed)
        script = script[: len(killed) - killed[::-1].index(True)]  # the polls after that have no later point
