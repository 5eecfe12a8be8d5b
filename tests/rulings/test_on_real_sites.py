"""Reminders, undo and secrets, by the installed command, between the real WordPress and the real MediaWiki."""

import re

from parsers.blog.speech import read_speech
from tests.live import LiveGame
from tests.play import PICK, page


class RealGame(LiveGame):
    """With WordPress in place of the embedded blog, on the same clock."""

    def __init__(self, wordpress, *arguments):
        super().__init__(*arguments)
        self.wordpress = wordpress
        self.env["NOMICBOT_BLOG_PASSWORD"] = wordpress.password

    def __enter__(self):
        self.wordpress.empty()
        super().__enter__()
        self.actions = self.post("Fern", "Actions", "Make your moves here.")
        game = {"emperor": "Fern", "standing": [self.actions]}
        self.configure(blog={"kind": "wordpress", "url": self.wordpress.url}, game=game)
        self.run()
        return self

    def __exit__(self, *details):
        self.wordpress.empty()
        self.wordpress.set_clock(None)
        super().__exit__(*details)

    def wait(self, **span):
        super().wait(**span)
        self.wordpress.set_clock(self.clock.now)

    def post(self, by, title, text):
        self.wait(minutes=1)
        return self.wordpress.add_post(by, title, text)

    def say(self, by, text, post=None):
        self.wait(minutes=1)
        self.wordpress.add_comment(post or self.actions, by, text)

    def notices(self, post=None):
        return [read_speech(html).text for html in self.wordpress.comments(post or self.actions) if "[ref" in html]


def ref_in(notice):
    return re.search(r"\[ref (\w+)", notice)[1]


def test_a_fight_gets_one_reminder_and_its_ending_is_undone_by_comment(wordpress, mediawiki, tmp_path):
    with RealGame(wordpress, mediawiki, tmp_path, page("village.wiki")) as game:
        fight = game.post("Alder", "Out!", PICK)
        game.run()
        before = game.text
        game.wait(hours=20)
        game.run()
        game.run()
        _, reminder = game.notices(fight)
        assert reminder.startswith("Reminder: this Fight ends at") and "Target Birch" in reminder

        game.wait(hours=4)
        game.run()
        ending, after = game.notices(fight)[-1], game.text
        assert "Alder wins the Fight" in ending and after != before
        ref = ref_in(ending)
        game.say("Birch", f"RefBot: undo {ref}", fight)
        game.say("Fern", f"RefBot: undo {ref}", fight)
        game.run()
        refusal, undoing = game.notices(fight)[3:]
        assert "Only the Emperor" in refusal and ref in undoing
        assert game.text == before


def test_a_bribe_is_on_neither_the_status_page_nor_the_dice_page(wordpress, mediawiki, tmp_path):
    with RealGame(
        wordpress, mediawiki, tmp_path, page("island.wiki").replace("Amber King", "Corsair"), ["raids"]
    ) as game:
        game.wait(minutes=1)
        game.command("private", "Eli", "Bribe", "4711 Saffron")
        game.run()
        game.say("Fern", "I produce Resources")
        game.run()
        (notice,) = game.notices()
        ref = ref_in(notice)
        game.say("Birch", f"RefBot: explain {ref}")
        game.say("Fern", "I roll for the Visitor")
        game.wait(days=1)  # so that the day's key is published too
        game.run()
        assert "4711 Saffron" in game.command("explain", ref, "--secrets").stdout

        wiki, dice_page = mediawiki.adapter(), f"User:RefBot/Dice/{game.tracker}"
        assert ref in mediawiki.text("User:RefBot/Status")
        assert ref_in(game.notices()[-1]) in mediawiki.text(dice_page)  # the public roll
        history = [each for title in ("User:RefBot/Status", dice_page, game.tracker) for each in wiki.history(title, 0)]
        public = [*game.notices(), *(f"{each.summary} {each.text}" for each in history)]
        # The number alone may turn up in a key.
        assert [text for text in public if re.search(r"Saffron|\b4711\b", text)] == []
        assert not re.search(r"Farm|Mill", mediawiki.text(dice_page))  # the faces of the secret roll
