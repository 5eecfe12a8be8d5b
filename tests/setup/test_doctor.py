"""`nomicbot doctor`, with each kind of failure, against a real MediaWiki and the blog over HTTP."""

from datetime import timedelta

from bot.setup.checklist import Checklist
from bot.setup.doctor import examine
from tests.play import page
from tests.servers.throwaway import free_port

RULES = ("Challenges", "Adventuring", "Raiding", "Buildings", "King", "Corsair", "Mine", "Hazards")


def findings(game, write_test=False):
    """Each line of the checklist, without the warning that the tests' clocks are set years ahead."""
    lines = []
    examine(Checklist(lines.append), game.folder / "config.toml", write_test=write_test)
    assert not any(password in line for line in lines for password in game.env.values())
    return [" ".join(line.split()) for line in lines if "This machine's clock" not in line]


def expect(game, *expected, write_test=False):
    """The failures and warnings are these and no others, each given as its mark and some of its words."""
    found = [line for line in findings(game, write_test) if line.startswith(("FAIL", "warn"))]
    assert len(found) == len(expected), found
    for line, (mark, *words) in zip(found, expected, strict=True):
        assert line.startswith(mark) and all(each in line for each in words), line


def test_a_sound_game_passes_and_nothing_is_changed(game):
    def changes():
        return game.mediawiki.ask("query", list="recentchanges")["query"]

    before = changes()
    said = game.command("doctor").stdout
    for words in (
        '"Actions", by Admin',
        "by Alder (account #3)",
        "Good morning",
        "Roster of 7: Admin, Alder,",
        "0 failed",
    ):
        assert words in said
    assert [path.name for path in game.folder.iterdir()] == ["config.toml"]
    assert (changes(), game.notices()) == (before, [])
    expect(game)


def test_it_goes_on_past_failures_and_exits_with_1(game):
    game.env = dict.fromkeys(game.env, "not-the-password")
    game.configure(packs={"fights": {"penalti": 3}}, game={"emperor": "Admni"})
    said = game.command("doctor", "--write-test", status=1).stdout
    for words in ("Did you mean penalty?", *game.env, "Did you mean Admin?", "4 failed"):
        assert words in said
    assert "not-the-password" not in said
    assert game.server.logins == 1
    assert "nomicbot init" in game.command("doctor", "--config", "absent.toml", status=1).stdout


def test_the_write_test_tells_a_refusal_from_a_merge(game):
    for _ in range(2):
        assert any("stale save was refused" in line for line in findings(game, write_test=True))
    assert "Last line: old" in game.mediawiki.text("User:RefBot/Sandbox")
    game.configure(wiki={"strict_saves": False})
    expect(game, ("FAIL", "took a stale save", "strict_saves"), write_test=True)
    assert game.mediawiki.text("User:RefBot/Sandbox").count("new") == 2
    assert game.bot_edits() == []


def test_the_stop_page_stops_the_write_test_too(game):
    game.mediawiki.edit("User:RefBot/Stop", "Wait")
    try:
        lines = findings(game, write_test=True)
    finally:
        game.mediawiki.edit("User:RefBot/Stop", "")
    assert any(line.startswith("FAIL User:RefBot/Stop has text") for line in lines)
    assert any(line.startswith("skip The write test") for line in lines)


def test_a_selector_that_does_not_fit_is_named(game):
    game.configure(wiki={"user": ""})
    for key, value, mark in [
        ("title", "h1.none", "FAIL"),
        ("footer", "p.none", "FAIL"),
        ("comment", "div.none", "FAIL"),
        ("comment_author", "h6", "FAIL"),
        ("comment_body", "div.none", "FAIL"),
        ("comment_count", r"Replies (\d+)", "FAIL"),
        ("member_link", r"/user/(\d+)", "FAIL"),
        ("password_field", "input.none", "FAIL"),
        ("comment_field", "textarea.none", "FAIL"),
        ("post_path", "/post/{slug}", "FAIL"),
        ("page_end", "</none>", "FAIL"),
        ("roster", "#none", "warn"),
        ("month_path", "/none/{year}/{month}", "warn"),
    ]:
        game.configure(blog={"selectors": {key: value}})
        assert any(line.startswith(mark) and f"`{key}`" in line for line in findings(game)), key


def test_sites_that_cannot_be_read(game):
    game.configure(blog={"url": f"{game.server.url}/archive/{game.actions}/P0/x"})
    game.configure(wiki={"api": f"http://127.0.0.1:{free_port()}"})
    expect(game, ("FAIL", "404"), ("FAIL", "wiki", "cannot be reached"))
    game.configure(blog={"url": game.server.url}, wiki={"api": game.mediawiki.api})
    game.server.interstitial = "<html><body>Accept our terms</body></html>"
    expect(game, ("FAIL", "shows no post"))


def test_accounts_and_rights(game):
    game.server.closed.add(game.actions)
    game.mediawiki.act("Admin", "protect", title=game.tracker, protections="edit=sysop")
    closed = ("FAIL", "cannot comment on the standing post")
    expect(game, closed, ("FAIL", "cannot edit", "protected"))
    game.configure(game={"mode": "advise"})
    with game.mediawiki.settings("$wgNamespaceProtection[NS_USER] = ['editinterface'];"):
        expect(game, closed, ("warn", "cannot edit"), ("FAIL", "User:RefBot/Status"))
    game.configure(blog={"user": ""}, wiki={"user": "RefBot"})
    expect(game, ("FAIL", "no account on the blog"), ("FAIL", "refused the login"), ("warn", "RefBot@referee"))


def test_clocks_that_disagree(game):
    game.mediawiki.set_clock(game.clock.now + timedelta(seconds=30))
    expect(game, ("warn", "30 s behind the wiki's"))
    game.mediawiki.set_clock(game.clock.now + timedelta(hours=1))
    expect(game, ("FAIL", "60 minutes behind the wiki's"))


def test_names_and_standing_posts(game):
    game.blog.rename_member("Cedar", "Cedar II")
    game.blog.players.append("Fern")
    game.configure(game={"emperor": "Fern", "admins": ["RefBot"], "standing": [f"{game.server.url}/archive/gone/"]})
    expect(
        game,
        ("FAIL", 'no post "gone"'),
        ("warn", "Fern has no wiki account"),
        ("FAIL", "admin RefBot has the bot's blog account"),
        ("warn", "Admin, Cedar II", '"Cedar II" = "Cedar"'),
    )
    game.configure(game={"admins": [], "standing": []}, names={"Cedar II": "Cedar", "Admin": "Fern"})
    expect(game, ("warn", "Fern shares a name with another member: #2, #9"))
    game.configure(names={"#9": "Fern"})
    expect(game)


def test_the_offered_mappings_mend_the_tracker(game):
    text = page("village.wiki")
    cut = text.rindex("{|")
    game.mediawiki.edit(f"{game.tracker} map", text[cut:])
    game.mediawiki.edit(game.tracker, text[:cut].replace("Heat", "Body Heat").replace("|| 45 ||", "|| lots ||"))
    unreadable = ("FAIL The bot cannot read Birch Jr's Time", '"lots"')
    expect(game, ("FAIL", 'Heat = "Body Heat"'), ("FAIL", "[tables]: Location ="), unreadable)
    game.configure(columns={"Heat": "Body Heat"}, tables={"Location": f"{game.tracker} map"})
    expect(game, unreadable)
    game.edit("Forest         || lots", "Forrest || 45")
    expect(game, ("warn", '"Forrest"', "Did you mean Forest?"))
    game.configure(game={"tracker": game.tracker.upper()})
    expect(game, ("FAIL", f"Did you mean {game.tracker}?"))


def test_single_values_grids_and_other_pages(game):
    game.blog.players = None
    no_roster = ("warn", "no roster")
    game.mediawiki.edit(game.ruleset, "".join(f"== {rule} ==\n" for rule in RULES))
    game.mediawiki.edit(game.tracker, page("island.wiki").replace("Injured", "Injuries"))
    game.configure(game={"packs": ["raids"]})
    expect(game, no_roster, ("FAIL", 'value labelled "Injured"', 'Injured = "Injuries"'))
    game.mediawiki.edit(game.tracker, page("bay.wiki").partition("== Sea")[0])
    game.configure(game={"packs": ["mines"]})
    expect(game, no_roster, ("FAIL", "grid", "Sea Chart"))
    game.mediawiki.edit(game.tracker, page("souls.wiki"))
    game.configure(game={"packs": ["challenges"]}, packs={"challenges": {"history_page": f"{game.tracker} past"}})
    expect(game, no_roster, ("FAIL", f'no page "{game.tracker} past"'))
    game.mediawiki.edit(f"{game.tracker} past", page("dynasties.wiki"))
    expect(game, no_roster)


def test_missing_rules_are_only_warnings(game):
    game.mediawiki.edit(game.ruleset, "== Fighting ==\nText\n== Location ==\nText", "Admin")
    game.configure(game={"packs": ["fights", "house"]})
    no_house = ("warn", f'no page "{game.house_rules}"')
    expect(game, no_house, ("warn", 'no section "Fights"', '"Fighting"'))
    game.configure(game={"ruleset": "No rules at all"})
    expect(game, no_house, ("warn", 'no page "No rules at all"'))


def test_mistakes_in_house_rules(game):
    game.blog.players = None
    game.mediawiki.edit(game.tracker, page("grove.wiki"), "Admin")
    game.mediawiki.edit(game.house_rules, page("house-rules.wiki"), "Admin")
    game.configure(game={"packs": ["house"]})
    assert any("no mistakes" in line for line in findings(game))
    game.edit("spend 2 Energy", "spend 2 Enregy", "Admin", game.house_rules)
    assert any(line.startswith("FAIL") and "Enregy" in line for line in findings(game))


def test_the_ledger(game):
    ledger = game.folder / "nomicbot.sqlite"
    game.configure(game={"since": game.clock.now})
    game.say("Alder", "I travel to Forest")
    expect(game, ("warn", "will reply to every move"))
    game.run()
    kept = ledger.read_bytes()
    expect(game)
    assert ledger.read_bytes() == kept
    game.mediawiki.edit(f"{game.tracker} next", page("village.wiki"))
    game.configure(game={"tracker": f"{game.tracker} next"})
    expect(game, ("FAIL", f'belongs to the tracker "{game.tracker}"'))
    game.configure(game={"tracker": game.tracker})
    ledger.write_text("")
    expect(game, ("FAIL", "its ledger is not here"))
    ledger.write_text("Not a database, but long enough to be taken for one.")
    expect(game, ("FAIL", "restore it"))
    game.configure(bot={"ledger": "nowhere/ledger.sqlite"})
    expect(game, ("FAIL", "no folder"))


def test_a_game_with_things_to_announce_needs_a_standing_post(game):
    game.configure(game={"standing": []}, upkeep={"explain_edits": True})
    expect(game, ("warn", "no standing post", "RefBot: standing"))
    game.run()
    game.say("Admin", "RefBot: standing")
    game.run()
    expect(game)


def test_the_section_of_a_rule_that_runs_by_itself_is_looked_for(game):
    rows = "{|\n! When !! Rule !! Effects\n|-\n| every day || Dawn || every player gains 1 Time\n|}"
    game.mediawiki.edit(game.house_rules, rows, "Admin")
    game.configure(game={"packs": ["fights", "house"]})
    expect(game, ("warn", 'no section "Dawn"'))
