"""The games that faults are played on. The bot looks once a scene is over, so a scene of several acts is downtime."""

from dataclasses import dataclass
from datetime import timedelta

from tests.play import PICK


@dataclass(frozen=True)
class Act:
    verb: str  # a method of Game
    words: tuple[str, ...]


@dataclass(frozen=True)
class Scene:
    acts: tuple[Act, ...]
    after: timedelta  # from the start of the scene before
    is_timeless: bool  # its rulings would read the same if its messages counted from later
    ends: str  # the title of the post whose time runs out in it

    def has(self, verb):
        return any(act.verb == verb for act in self.acts)


def scene(*acts, hours=3, timeless=False, ends=""):
    return Scene(tuple(Act(verb, tuple(words)) for verb, *words in acts), timedelta(hours=hours), timeless, ends)


# By pack. Each begins with the bot's first run.
SCRIPTS = {
    "fights": [
        scene(),
        scene(
            ("say", "Cedar", "I travel to Forest"),
            ("edit", "Branches", "Cudgel"),
            ("say", "Cedar", "I travel to Village Square"),
            timeless=True,
        ),
        scene(("post", "Alder", "[Fight] Out!", PICK), ("say", "Birch", "I spend 25 Time fighting", "[Fight] Out!")),
        scene(("join", "Elm"), ("say", "Dunn", "I travel to Cellar"), timeless=True),
        scene(("say", "Birch Jr", "I travel to Village Square"), hours=18, timeless=True),  # and the reminder
        scene(hours=4, ends="[Fight] Out!"),
        scene(("say", "There", "I travel to Forest"), timeless=True),
        scene(("undo",)),
        scene(
            ("post", "Dunn", "[Fight] Go!", "I pick a fight to move Alder to Cabin."),
            ("say", "Alder", "I yield", "[Fight] Go!"),
        ),
    ],
    "raids": [
        scene(),
        scene(("say", "Ana", "I raid Cy for Wood"), ("say", "Ana", "I raid Cy for Iron"), timeless=True),
        scene(
            ("edit", "Amber King", "Corsair"),
            ("tell", "Eli", "1 Wood, 2 Iron"),
            ("say", "Admin", "I produce Resources"),
        ),
        scene(("edit", "Corsair", "Amber King"), ("say", "Bo", "I raid Eli for Stone"), hours=24),  # and a day's key
        scene(("say", "Admin", "I roll for the Visitor"), timeless=True),
    ],
    "challenges": [
        scene(),
        scene(("post", "Dusk", "Story Post: The Pit", "I create a Challenge in Myke I with Orb as the Prize")),
        scene(("say", "Bree", "I attempt the Challenge for Orb"), timeless=True),  # closes it, on its own post
        scene(("say", "Bree", "I attempt the Challenge for Crown"), hours=24, timeless=True),
    ],
}
