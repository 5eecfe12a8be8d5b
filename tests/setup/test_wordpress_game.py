"""From nothing to a refereed game, by the installed command, between the real WordPress and the real MediaWiki."""

import pytest

from bot.setup.addresses import FoundBlog, find_blog
from parsers.blog.speech import read_speech
from parsers.tracker import Address, Tracker
from tests.live import nomicbot, wait_until
from tests.play import PICK, page

SOULS = page("souls.wiki").replace("Dusk", "Alder").replace("Bree", "Birch")


class Game:
    """On the real clock. The wiki account is not RefBot, whose pages other tests edit in a frozen future."""

    def __init__(self, wordpress, mediawiki, folder):
        self.wordpress, self.mediawiki, self.folder = wordpress, mediawiki, folder
        self.tracker = f"Tracker of {folder.name}".replace("_", " ")
        self.env = {"NOMICBOT_BLOG_PASSWORD": wordpress.password, "NOMICBOT_WIKI_PASSWORD": mediawiki.password}

    def command(self, *arguments, status=0):
        result = nomicbot(*arguments, folder=self.folder, env=self.env, typed="")
        said = result.stdout + result.stderr
        assert result.returncode == status, said
        assert not any(password in said for password in self.env.values())
        return said

    def init(self, text, blog_user="RefBot"):
        self.mediawiki.edit(self.tracker, text)
        sites = ["--blog", self.wordpress.url, "--wiki", self.mediawiki.adapter().page_url(self.tracker)]
        self.command("init", *sites, "--emperor", "Fern", "--blog-user", blog_user, "--wiki-user", "PlainBot@referee")
        self.change("[bot]", '[bot]\nmargin = "1s"')

    def change(self, old, new):
        path = self.folder / "config.toml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def start_refereeing(self):
        self.change('mode = "advise"', 'mode = "referee"')
        self.command("run", "--once")

    def notices(self, post):
        return [read_speech(html).text for html in self.wordpress.comments(post) if "[ref" in html]

    def run_until(self, condition):
        for _ in range(10):
            self.command("run", "--once")
            if condition():
                return
        raise AssertionError("it never happened")

    def cells(self, table, row, *columns):
        tracker = Tracker(self.mediawiki.text(self.tracker))
        return [tracker.get(Address(table, row, column)) for column in columns]

    def outlast(self, post):
        """Wait until the margin has passed since the thread's last message."""
        blog = self.wordpress.adapter(margin=2.0)
        thread = blog.thread(post)
        wait_until(lambda: blog.thread(post).horizon > [thread.post, *thread.comments][-1].time)


@pytest.fixture
def game(wordpress, mediawiki, tmp_path):
    return Game(wordpress, mediawiki, tmp_path)


def test_init_doctor_and_run_lead_to_a_fight(game, wordpress):
    welcome = wordpress.add_post("Fern", "Welcome", "A new dynasty.", slug="a-new-dynasty")
    wordpress.add_comment(welcome, "Alder", "Glad to be here")
    for ending in (f"/?p={welcome}", "/index.php", "/wp-login.php", "/?p=987654"):
        assert find_blog(wordpress.url + ending) == FoundBlog("wordpress", wordpress.url)
    game.outlast(welcome)
    game.init(page("village.wiki"))
    said = game.command("doctor", "--write-test")
    for words in ("Latest comment", "skip moderation and flood control", "stale save was refused", "agree on the time"):
        assert words in said
    game.command("run", "--once")
    game.start_refereeing()

    fight = wordpress.add_post("Alder", "Out!", PICK)
    wordpress.add_comment(fight, "Birch", "I spend 21 Time fighting")
    wordpress.add_comment(fight, "Alder", "I yield")
    game.run_until(lambda: len(game.notices(fight)) == 3)
    assert game.cells("Villager", "Alder", "Location", "Time", "Heat") == ["Forest", "5", "96.6"]
    assert game.cells("Villager", "Birch", "Location", "Time", "Heat") == ["Cabin", "19", "94.9"]

    game.change("# standing = []", f'standing = "{wordpress.url}/2024/a-new-dynasty/"')
    assert f"Give {welcome} in `standing`" in game.command("doctor", status=1)
    game.change('kind = "wordpress"', 'kind = "blognomic"')
    assert 'kind = "wordpress"' in game.command("doctor", status=1)
    game.outlast(fight)


def test_a_challenge_is_created_and_attempted(game, wordpress, mediawiki):
    mediawiki.edit("Past dynasties", page("dynasties.wiki"))
    game.init(SOULS)
    game.change("[names]", '[packs.challenges]\nhistory_page = "Past dynasties"\n[names]')
    game.start_refereeing()

    story = wordpress.add_post("Alder", "The Pit", "I create a Challenge in Myke I with Lantern as the Prize.")
    wordpress.add_comment(story, "Birch", "I attempt the Challenge")
    game.run_until(lambda: len(game.notices(story)) >= 2)
    assert [notice.partition(":")[0] for notice in game.notices(story)[:2]] == ["Accepted", "Accepted"]
    assert game.cells("Soul", "Alder", "Prominence") == ["7"]
    assert game.cells("Relic", "Lantern", "Holder") == ["Birch"]  # a Goal of 0 cannot be missed
    game.outlast(story)


def test_moderation_and_flood_control_delay_notices_but_never_repeat_them(game, wordpress):
    game.env["NOMICBOT_BLOG_PASSWORD"] = wordpress.add_user("Newcomer", "subscriber")
    game.init(page("village.wiki"), "Newcomer")
    assert "give Newcomer the role Editor" in game.command("doctor")
    game.start_refereeing()
    post = wordpress.add_post("Alder", "Walks", "I travel to Forest")
    wordpress.add_comment(post, "Birch", "I travel to Forest")
    game.outlast(post)

    def held():
        return wordpress.act("Fern", f"comments&status=hold&post={post}", "GET")

    with wordpress.strict():
        assert game.command("run", "--once").count("make the bot an Editor") == 2
        assert (len(held()), game.notices(post)) == (2, [])
        for comment in held():
            wordpress.act("Fern", f"comments/{comment['id']}", status="approved")
        game.command("run", "--once")
    assert (held(), len(game.notices(post))) == ([], 2)
    assert [game.cells("Villager", name, "Time") for name in ("Alder", "Birch")] == [["46"], ["36"]]
