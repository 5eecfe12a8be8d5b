"""The desk's commands, as installed, against a real MediaWiki and the blog over HTTP."""

import html
import json

import pytest
from bs4 import BeautifulSoup

from bot.service.poll import run_poll
from bot.service.startup import open_services
from tests.live import LiveGame, wait_until
from tests.play import page
from tests.servers.throwaway import free_port

VILLAGE = page("village.wiki")
STATUS, STOP = "User:RefBot/Status", "User:RefBot/Stop"
HOSTILE = "a|b || {{Main Page}} [[Category:X]] ~~~~ <b>c</b> ''d'' __TOC__ |} ]"


@pytest.fixture
def game(mediawiki, tmp_path, monkeypatch):
    with LiveGame(mediawiki, tmp_path, VILLAGE, packs=("fights", "votes")) as game:
        game.share_passwords(monkeypatch)
        yield game


def catch_up(game):
    """One poll in this process, which is quicker than the command."""
    game.wait(minutes=1)
    with open_services(game.folder / "config.toml") as services:
        run_poll(services)


def rendered(game, **what):
    parsed = game.mediawiki.ask("parse", **what)["parse"]
    assert (parsed["templates"], parsed["categories"]) == ([], [])
    return BeautifulSoup(parsed["text"], "lxml")


def newest_ref(game):
    return game.notices()[-1][-7:-1]


def test_players_text_stays_text_on_the_status_page_in_summaries_and_in_comments(game):
    name = "[[E]] {{l}} ~~~~ <b>m|n /* o */"
    row = f"| <nowiki>{name}</nowiki> || Cabin || 9 || 9 || -\n|-\n| There"
    game.edit("| There", row)
    catch_up(game)
    game.post("Alder", f"Proposal: {HOSTILE}", "Rugs.")
    game.say(name, "I travel to Forest")
    game.edit("|| 30 ||", f"|| <nowiki>{HOSTILE}</nowiki> ||")
    catch_up(game)

    status = rendered(game, page=STATUS)
    assert f'"{HOSTILE}"' in status.select_one("li").text
    votes, rulings = status.select("table")
    assert votes.select_one("td a").text == f"Proposal: {HOSTILE}"
    cells = [cell.text.strip() for cell in rulings.select("td")]
    assert cells[1:3] == [f'{name}, "I travel to Forest" (message)', "accepted"]
    (edit,) = game.bot_edits()
    assert rulings.select("a")[-1]["href"].endswith(f"diff={edit.id}")
    summary = game.mediawiki.ask("parse", summary=edit.summary, prop="")["parse"]["parsedsummary"]
    assert html.unescape(summary).replace("\u200b", "") == f'{cells[0]}: {name}, "I travel to Forest"'
    assert "<" not in summary
    assert all(part in game.notices()[0] for part in ("{{l}}", "~~~~", "<b>m|n"))


def test_while_the_stop_page_has_text_nothing_is_written_and_then_the_bot_catches_up(game):
    catch_up(game)
    game.say("Alder", "I travel to Forest")
    game.mediawiki.edit(STOP, "Hold on", "Admin")
    try:
        before = game.mediawiki.text(STATUS)
        game.wait(hours=7)
        assert "writes nothing" in game.run().stderr
        assert (game.bot_edits(), game.notices(), game.mediawiki.text(STATUS)) == ([], [], before)
        assert 'Stopped. User:RefBot/Stop says "Hold on"' in game.command("status").stdout
    finally:
        game.mediawiki.edit(STOP, "", "Admin")
    catch_up(game)
    assert len(game.bot_edits()) == len(game.notices()) == 1
    assert newest_ref(game) in game.mediawiki.text(STATUS)


def test_a_player_joins_idles_and_returns(game):
    game.blog.players = ["Admin", "Alder", "Birch", "Birch Jr", "Cedar", "Dunn", "There"]
    game.configure(upkeep={"defaults": {"Location": "Village Square"}})
    catch_up(game)

    def rows_after(change, name):
        change(name)
        catch_up(game)
        rows = rendered(game, page=game.tracker).select_one("table").select("tr")
        return [[cell.text.strip() for cell in row.select("td")] for row in rows[1:]]

    joined = rows_after(game.blog.players.append, "Clover")
    assert joined[4] == ["Clover", "Village Square", "0", "0.0", "-"]
    assert rows_after(game.blog.players.remove, "Birch") == [row for row in joined if row[0] != "Birch"]
    assert rows_after(game.blog.players.append, "Birch") == joined
    assert "Nothing needs the Emperor" in game.mediawiki.text(STATUS)


def test_rename_shows_its_diff_saves_only_when_told_and_keeps_the_bot_in_step(game):
    game.mediawiki.edit(game.ruleset, page("ruleset.wiki"), "Admin")
    catch_up(game)
    game.say("Alder", "I travel to Forest")
    shown = game.command("rename", "Villager", "Islander").stdout
    assert "[-A-]{+An+} [-Villager-]{+Islander+} may follow" in shown
    assert game.bot_edits() == []
    game.wait(minutes=1)
    assert game.command("rename", "Villager", "Islander", "--apply").stdout.count("Saved ") == 2
    game.say("Alder", "I travel to Cabin")
    catch_up(game)
    assert [notice.split(":")[0] for notice in game.notices()] == ["Accepted", "Accepted"]
    assert game.text == VILLAGE.replace("Villager", "Islander").replace("50 || 98.6", "42 || 98.2").rstrip()
    assert "Nothing needs the Emperor" in game.mediawiki.text(STATUS)


def test_before_the_first_run_rename_says_what_the_config_needs_and_makes_no_ledger(game):
    game.configure(game={"since": game.clock.now})
    assert "has not run" in game.command("undo", "K7F2QD", status=2).stderr
    game.wait(minutes=1)
    said = game.command("rename", "Villager", "Islander", "--apply").stdout
    assert said.endswith('[terms]\n"Villager" = "Islander"\n')
    assert [path.name for path in game.folder.iterdir()] == ["config.toml"]
    game.configure(terms={"Villager": "Islander"})
    game.say("Alder", "I travel to Forest")
    catch_up(game)
    assert game.notices()[0].startswith("Accepted")


def test_commands_work_while_the_bot_is_running(game):
    catch_up(game)
    with game.start() as bot:
        try:
            game.say("Alder", "I travel to Forest")
            wait_until(game.notices)
            ref = newest_ref(game)
            assert "Time 46 → 50" in game.command("undo", ref.lower()).stdout
            assert game.text == VILLAGE.rstrip()
            assert "undone already" in game.command("undo", ref, status=1).stderr
            assert 'No ruling has the reference "ZZZZZZ"' in game.command("dismiss", "ZZZZZZ", status=2).stderr
            assert bot.poll() is None
        finally:
            bot.terminate()
            bot.communicate(timeout=60)
    assert len(game.bot_edits()) == len(game.notices()) == 2


def test_a_command_comes_after_an_edit_that_is_still_within_the_margin(game):
    game.configure(bot={"margin": "1s"})
    catch_up(game)
    game.say("Dunn", "I travel to Miller's Pond")
    catch_up(game)
    ref = newest_ref(game)
    game.edit("Branches", "Cudgel")
    assert f"{ref} (Dunn, " in game.command("approve", ref).stdout
    assert "Miller's Pond         || 30 || 91.4 || Cudgel" in game.text

    # Reading the ledger needs neither site, nor a password.
    nowhere = f"http://127.0.0.1:{free_port()}"
    game.configure(blog={"url": nowhere}, wiki={"api": nowhere})
    game.env = dict.fromkeys(game.env, "")
    assert json.loads(game.command("status", "--json").stdout)["rulings"][0]["verdict"] == "accepted"
    assert "Set aside by approval" in game.command("explain", ref, "--secrets").stdout


def test_tally_needs_no_ledger_no_account_and_no_votes_pack(game):
    game.configure(game={"packs": ["fights"]}, blog={"user": ""}, wiki={"user": ""})
    game.env = dict.fromkeys(game.env, "")
    game.say("Birch", '<img alt="against">', game.post("Alder", "Proposal: Rugs", "Rugs are nice."))
    result = game.command("tally")
    for words in ("1 FOR, 1 AGAINST, Quorum 4: pending.", "AGAINST: Birch.", "times out after 48 hours"):
        assert words in result.stdout
    assert (result.stderr, [path.name for path in game.folder.iterdir()]) == ("", ["config.toml"])
    assert json.loads(game.command("tally", "--json").stdout)[0]["votes"]["Birch"] == "against"
