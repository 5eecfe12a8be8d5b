"""A game with a console, on the embedded sites, and people who use it through Flask's test client."""

from bs4 import BeautifulSoup

from bot.web.console.app import create_app
from parsers.blog.speech import read_speech
from parsers.tracker import Address, Tracker
from tests.on_disk import OnDisk

TRACKER = """{| class="wikitable"
! Camper !! Gold !! Gems
|-
| Alder || 9000 || 0
|-
| Birch || 9000 || 0
|-
| Cedar || 9000 || 0
|}"""
HOUSE_RULES = """{| class="wikitable"
! Phrase !! Channel !! Limit !! Requires !! Effects
|-
| I offer {n} || private || || Gold is at least n || set Offer to n
|-
| I watch {target} || private || daily || || tell me "{target} is a {target's Role}."
|-
| I dig || || daily || || gain 2 Gold
|-
| I give {n} Gold to {target} || || || || spend n Gold; target gains n Gold
|-
| I retire || || || Gems is at least 5 || spend 5 Gems
|}
{| class="wikitable"
! When !! Effects
|-
| every day at 18:00 || let best be the player with the highest Offer; best gains 1 Gem; clear every player's Offer
|}
{| class="wikitable"
! Column !! Type
|-
| Offer || secret number
|-
| Role || secret text
|}"""


class Game(OnDisk):
    """Fern is the Emperor, and Cedar is an admin who plays."""

    def __init__(self, folder, monkeypatch, address="http://localhost"):
        pages = {"Gamestate": TRACKER, "House Rules": HOUSE_RULES, "Ruleset": "Be kind."}
        super().__init__(folder, monkeypatch, pages, ("house", "votes"))
        self.address, self.door = address, self.blog.add_post("RefBot", "Signing in", "Post your codes here.")
        self.configure(game={"admins": ["Cedar"]}, console={"post": self.door})
        self.run()
        self.restart()

    def restart(self):
        self.app = create_app(self.path, self.address)

    def poll(self, **span):
        self.wait(**span)
        self.run()

    def say(self, by, text, post=None):
        """Give the bot's last comment there."""
        post = post or self.post
        self.wait(minutes=1)
        self.blog.add_comment(post, by, text)
        self.poll()
        replies = [each for each in self.blog.thread(post).comments if each.author.is_bot]
        return read_speech(replies[-1].html).text if replies else ""

    def edit(self, title, old, new, by="Fern"):
        self.wait(minutes=1)
        assert old in self.wiki.text(title)
        self.wiki.edit(title, self.wiki.text(title).replace(old, new), by)
        self.poll()

    def cell(self, row, column):
        return Tracker(self.wiki.text("Gamestate")).get(Address("Camper", row, column))

    def refs(self, audience):
        with self.view() as view:
            return [entry.ref for entry in view.ledger.recent_entries(audience=audience)]

    def signed_in(self, name):
        person = Person(self)
        self.say(name, person.ask_for_code(name), self.door)
        assert person.name == name
        return person


class Person:
    def __init__(self, game):
        self.game, self.client = game, game.app.test_client()

    def open(self, path, **options):
        return self._see(self.client.get(path, base_url=self.game.address, follow_redirects=True, **options))

    def send(self, path, fields, **options):
        return self._see(
            self.client.post(path, data=fields, base_url=self.game.address, follow_redirects=True, **options)
        )

    def _see(self, response):
        self.response, self.status = response, response.status_code
        self.page = BeautifulSoup(response.text, "lxml")
        assert self.status != 500
        return self

    def words(self, selector="main"):
        return " ".join(" ".join(each.get_text().split()) for each in self.page.select(selector))

    def form(self, label, /, **typed):
        """The address and the fields that pressing a button would send."""
        button = next(each for each in self.page("button") if " ".join(each.get_text().split()).startswith(label))
        form = button.find_parent("form")
        fields = {each["name"]: each.get("value", "") for each in [*form("input"), button] if each.has_attr("name")}
        return button.get("formaction", form["action"]), fields | typed

    def press(self, label, /, **typed):
        return self.send(*self.form(label, **typed))

    def ask_for_code(self, name):
        return self.open("/sign-in").press("Get a code", name=name).words("#code")

    def order(self, words):
        self.open("/private").press("Send the order", words=words)
        self.game.poll()
        return self.open("/private")

    @property
    def name(self):
        return self.open("/rules").words("#visitor strong")
