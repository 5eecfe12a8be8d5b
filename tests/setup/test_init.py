"""`nomicbot init`, against a real MediaWiki and the blog over HTTP."""

import os
import pty
import subprocess
from urllib.parse import quote

import pytest

from bot.errors import Trouble, UsageError
from bot.service.startup import load_config
from bot.setup.addresses import FoundBlog, FoundWiki, find_blog, find_wiki, pasted, title_in
from tests.live import NOMICBOT
from tests.play import page
from tests.servers.throwaway import free_port

ODD_TITLE = 'Zoë\'s "Ship" & Co?/2'


@pytest.fixture
def init(game):
    (game.folder / "config.toml").unlink()

    def init(status=0, **flags):
        flags = {
            "blog": game.server.url,
            "wiki": game.mediawiki.url,
            "tracker": game.tracker,
            "emperor": "Admin",
        } | flags
        options = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items() if value]
        result = game.command("init", *options, status=status, typed="")
        assert (game.folder / "config.toml").exists() or status or "config" in flags
        return result.stdout + result.stderr

    return init


def test_any_address_on_the_wiki_leads_to_its_api(mediawiki):
    mediawiki.edit(ODD_TITLE, "Text")
    title = quote(ODD_TITLE.replace(" ", "_"))
    for ending in ("", "/", "/index.php", "/api.php", "/index.php/Main_Page", "/index.php?title=Special:Version"):
        assert find_wiki(mediawiki.url + ending) == FoundWiki(mediawiki.api, ""), ending
    for ending in (f"/index.php/{title}#Top", f"/index.php?title={title}&action=history"):
        assert find_wiki(mediawiki.url.removeprefix("http://") + ending) == FoundWiki(mediawiki.api, ODD_TITLE)


def test_addresses_are_read_as_browsers_show_them():
    assert pasted("wiki", " <wiki.example.org/A> ") == "https://wiki.example.org/A"
    assert title_in("https://wiki.example.org/wiki/Quiet_Village/Map") == "Quiet Village/Map"
    for address in ("https://RefBot:hunter2@wiki.example.org", "ftp://hunter2", "hunter2 and more", "[hunter2"):
        with pytest.raises(UsageError, match="The wiki's address") as error:
            pasted("wiki", address)
        assert "hunter2" not in str(error.value)


def test_any_page_of_the_blog_leads_to_its_front(game):
    for ending in ("/", f"/archive/{game.actions}#comments", f"/{game.clock.now:%Y/%m}/"):
        assert find_blog(game.server.url + ending) == FoundBlog("blognomic", game.server.url)
    with pytest.raises(Trouble, match="front page"):
        find_blog(game.server.url + "/nowhere")


def test_init_and_a_dry_run_need_no_account(game, init):
    game.env = dict.fromkeys(game.env, "")
    game.edit("! Villager !! Location !! Time", "! Crewmate !! Location !! Hours")
    game.say("Alder", "I travel to Forest")
    game.wait(minutes=1)
    said = init(wiki=game.mediawiki.adapter().page_url(game.tracker), tracker=None, emperor='A "B" \\ #C')
    assert 'Its "Time" is taken to be your "Hours" (a guess).' in said
    path = game.folder / "config.toml"
    config = load_config(path)[0]
    assert (config.game.emperor, config.game.tracker, config.game.mode) == ('A "B" \\ #C', game.tracker, "advise")
    assert (config.game.packs, config.game.since) == (("fights", "house", "votes"), None)

    assert "set `since`" in game.command("run", "--dry-run").stdout
    assert "# since = " in path.read_text()
    path.write_text(path.read_text().replace("# since = ", f"since = {game.clock.now:%Y-%m-%d} # "))
    assert "Hours 50 → 46" in game.command("run", "--dry-run").stdout
    assert (list(game.folder.iterdir()), game.server.logins) == ([path], 0)


def test_it_overwrites_nothing_and_stores_no_password(game, init):
    (game.folder / "nomicbot.sqlite").write_text("last dynasty's")
    init(blog_user="RefBot", wiki_user="RefBot@referee")
    text = (game.folder / "config.toml").read_text()
    assert 'ledger = "nomicbot-2.sqlite"' in text
    assert not any(password in text for password in game.env.values())
    assert "never overwrites" in init(2, emperor="Another")
    assert (game.folder / "config.toml").read_text() == text


def test_each_failure_is_one_message_and_no_file(game, init):
    assert "give --blog, --emperor." in init(2, blog=None, emperor=None)
    assert "--tracker" in init(2, tracker=None)
    assert f"Did you mean {game.tracker}?" in init(2, tracker=game.tracker.upper())
    assert "no folder" in init(2, config="nowhere/config.toml")
    assert "cannot be reached" in init(1, blog=f"127.0.0.1:{free_port()}")
    assert "not part of a MediaWiki" in init(1, wiki=game.server.url)
    assert list(game.folder.iterdir()) == []


def test_an_unknown_theme_and_a_private_wiki_still_get_a_config(game, init):
    game.server.interstitial = "<html><body>Another theme</body></html>"
    with game.mediawiki.settings("$wgGroupPermissions['*']['read'] = false;"):
        assert "Only members may read" in init(1)
        said = init(wiki_user=game.mediawiki.user)
    assert "selectors to mend" in said
    assert "The fights pack suits it." in said


def test_at_a_terminal_it_asks_and_asks_again_after_a_slip(game):
    game.mediawiki.edit(f"{game.tracker} at sea", page("bay.wiki"))
    answers = [game.server.url, "", game.mediawiki.url, "No such page", f"{game.tracker} at sea", "Fern", "RefBot", ""]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    command = [NOMICBOT, "init", "--config", "new game.toml"]
    said = subprocess.check_output(command, stdin=terminal, cwd=game.folder, text=True, timeout=60)
    for end in (keyboard, terminal):
        os.close(end)
    assert 'no page "No such page"' in said
    assert "nomicbot run --dry-run --config 'new game.toml'" in said
    config = load_config(game.folder / "new game.toml")[0]
    assert (config.game.emperor, config.game.packs[0], config.blog.user, config.wiki.user) == (
        "Fern",
        "mines",
        "RefBot",
        "",
    )
