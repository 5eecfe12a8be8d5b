"""Games left half played, each as a ledger and the sites that go with it.

`python -m tests.ledgers.keeping` writes a set for the present schema version. A released set is never written again.
"""

import json
import shutil
from datetime import datetime
from pathlib import Path

from bot.ledger.database import SCHEMA_VERSION
from bot.ledger.ledger import Ledger
from bot.replay.sandbox import BOT
from bot.sites.embedded.memory import MemoryBlog, MemoryWiki
from tests.play import Play, page

HERE = Path(__file__).parent
HOUSE_RULES = """{| class="wikitable"
! Phrase !! Limit !! Effects
|-
| I nap || daily || gain DICE6 Time; gain 1 Streak
|-
| I cash in || || gain Streak Heat
|}
{| class="wikitable"
! Column !! Type
|-
| Streak || hidden number
|}"""


def new_game(name):
    if name != "fights":
        return Play(name)
    pages = {"Ruleset": page("ruleset.wiki"), "House Rules": HOUSE_RULES}
    return Play(packs=["fights", "house", "votes"], pages=pages, config={"bot": {"status_page": True}})


def play_fights(play):
    play.do("Fern", page="Ruleset", replace=["loses 25 Time", "loses 10 Time"])
    play.do("Birch", "I spend 25 Time fighting", on=play.fight())
    play.do("There", "I nap")
    play.do("Dunn", "I travel to Cabin")
    play.do("Cedar", "I travel to Forest", down=True)
    play.do("Cedar", set={"Cedar": {"Time": "54"}})
    play.do("Birch", '<img alt="for">', on=play.do("Alder", "Add a stove.", post="Proposal: Warmth"))
    play.do("Dunn", page="House Rules", replace=["gain Streak Heat", "gain 9 Heat"])
    play.blog.players.remove("Birch Jr")
    play.do("Dunn", page="Ruleset", replace=["may follow", "may not follow"])
    play.do("Dunn", "I travel to Village Square")


def play_challenges(play):
    play.do("Dusk", "I create a Challenge in Rowan I with Orb as the Prize", post="Story Post: The Pit")
    play.do("Dusk", "I gain Power from the Challenge", on=1)


def play_raids(play):
    play.do("Ana", "I raid Cy for Iron")
    play.do("Eli", private={"Bribe": "2 Wood"})
    play.do("Fern", set={"Visitor": "Corsair"})


def _thread(thread):
    post, comments = thread.post, [[each.time, each.author.name, each.html] for each in thread.comments]
    return [post.time, post.author.name, post.title, post.html, comments]


def keep(name, steps, folder):
    play = new_game(name)
    ledger = Ledger(folder / f"{name}.sqlite")
    play.services.ledger._database.backup(ledger._database)
    play.services.ledger = ledger
    steps(play)
    ledger._database.execute("VACUUM")
    ledger.close()
    revisions = sorted((each.id, title, each) for title in play.wiki.titles for each in play.wiki.history(title, 0))
    sites = {
        "now": play.clock.now,
        "members": list(play.blog._members),
        "roster": play.blog.players,
        "revisions": [[title, each.text, each.user, each.summary, each.time] for _, title, each in revisions],
        "posts": [_thread(play.blog.thread(post)) for post in play.blog.posts],
    }
    (folder / f"{name}.json").write_text(json.dumps(sites, indent=1, default=datetime.isoformat, ensure_ascii=False))


def resume(folder, name, scratch):
    """The game as it was left, with a copy of its ledger."""
    play, sites = new_game(name), json.loads((folder / f"{name}.json").read_text())
    wiki, blog = MemoryWiki(play.clock, BOT), MemoryBlog(play.clock, BOT)
    for *edit, time in sites["revisions"]:
        wiki.edit(*edit, datetime.fromisoformat(time))
    for member in sites["members"]:
        blog.member(member)
    for time, by, title, html, comments in sites["posts"]:
        play.clock.now = datetime.fromisoformat(time)
        post = blog.add_post(by, title, html)
        for time, by, html in comments:
            play.clock.now = datetime.fromisoformat(time)
            blog.add_comment(post, by, html)
    blog.players, play.clock.now = sites["roster"], datetime.fromisoformat(sites["now"])
    play.wiki, play.blog = play.services.wiki, play.services.blog = wiki, blog
    play.services.ledger = Ledger(Path(shutil.copy(folder / f"{name}.sqlite", scratch)))
    return play


if __name__ == "__main__":
    version = HERE / f"v{SCHEMA_VERSION}"
    version.mkdir()
    for name, steps in {"fights": play_fights, "challenges": play_challenges, "raids": play_raids}.items():
        keep(name, steps, version)
