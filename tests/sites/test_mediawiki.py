"""What only a real MediaWiki can do to the bot."""

from datetime import UTC, datetime

import pytest
import requests

from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.protocols import Missing, SiteError, UnknownOutcome

ON_EDIT = "if (($_POST['action'] ?? '') === 'edit')"


@pytest.fixture
def wiki(mediawiki, title):
    mediawiki.edit(title, "old")
    return mediawiki.adapter(sleep=lambda _: None)


def methods(mediawiki) -> list[str]:
    """The method of every request so far. The server logs each before it takes the next."""
    requests.head(f"{mediawiki.url}/COPYING", timeout=60)
    lines = (mediawiki.folder / "server.log").read_text().splitlines()
    return [line.split("]: ")[1].split()[0] for line in lines if "]: " in line and "api.php" in line]


def test_latest_is_one_request_and_needs_no_account(mediawiki, wiki, title):
    before = len(methods(mediawiki))
    assert title in wiki.latest([title, "Ruleset"]).ids
    assert methods(mediawiki)[before:] == ["GET"]
    assert mediawiki.adapter(user="", password="").read(title).text == "old"


def test_latest_takes_more_titles_than_one_request_can(wiki, title):
    assert list(wiki.latest([*(f"Nowhere {number}" for number in range(60)), title]).ids) == [title]


def test_history_goes_on_past_one_batch(mediawiki, wiki, title, monkeypatch):
    monkeypatch.setattr("bot.sites.mediawiki.adapter._BATCH", 2)
    for text in "abcd":
        mediawiki.edit(title, text)
    assert [each.text for each in wiki.history(title, 0)] == ["old", *"abcd"]


@pytest.mark.parametrize("ending", ["", "/", "/api.php/", "/index.php?title=Main_Page", "/index.php/Main_Page"])
def test_an_address_may_be_given_as_people_copy_it(mediawiki, ending):
    assert MediaWiki(mediawiki.url + ending, "", "").latest(["Main Page"]).ids


def test_links_lead_to_the_page_and_the_change(mediawiki, wiki, title):
    revision = mediawiki.edit(f"{title} & co?", "a rare phrase")
    for url in (wiki.page_url(f"{title} & co?"), wiki.diff_url(revision)):
        assert "a rare phrase" in requests.get(url, timeout=60).text


def test_a_private_wiki_is_read_logged_in(mediawiki, wiki, title):
    with mediawiki.settings("$wgGroupPermissions['*']['read'] = false;"):
        assert title in wiki.latest([title]).ids
        with pytest.raises(SiteError, match="NOMICBOT_WIKI_PASSWORD"):
            mediawiki.adapter(password=None).latest([title])


def test_a_wrong_password_is_tried_once_and_never_shown(mediawiki):
    wiki = mediawiki.adapter(user="PlainBot@referee", password="not-the-password")
    with pytest.raises(SiteError, match="NOMICBOT_WIKI_PASSWORD") as first:
        wiki.log_in()
    before = methods(mediawiki)
    with pytest.raises(SiteError) as second:
        wiki.save("Anywhere", "text", None, "")
    assert methods(mediawiki) == before
    assert str(first.value) == str(second.value)
    assert "not-the-password" not in str(first.value)


def test_an_expired_login_is_renewed_rather_than_saving_as_an_address(wiki, title):
    wiki.log_in()
    wiki._http.forget_cookies()
    assert wiki.save(title, "new", wiki.read(title), "").user == "RefBot"


def test_without_strict_saves_the_wiki_merges_and_the_parent_shows_it(mediawiki, title):
    lines = "\n".join("abcdefgh")
    mediawiki.edit(title, lines)
    wiki = mediawiki.adapter(strict_saves=False)
    base = wiki.read(title)
    by_hand = mediawiki.edit(title, lines.replace("a", "A"))
    saved = wiki.save(title, lines.replace("h", "H"), base, "")
    assert (saved.parent, saved.text) == (by_hand, "\n".join("AbcdefgH"))


@pytest.mark.parametrize(
    ("php", "words"),
    [
        ("$wgReadOnly = 'Moving house';", "read-only"),
        ("$wgHooks['ApiMaxLagInfo'][] = function (&$info) { $info['lag'] = 99; };", "too busy"),
        ("$wgHooks['PingLimiter'][] = function ($u, $a, &$hit) { $hit = $a === 'edit'; return false; };", "how fast"),
        ("$wgRevokePermissions['bot']['edit'] = true;", "grants"),
        (f"{ON_EDIT} {{ http_response_code(429); exit; }}", "fewer requests"),
    ],
)
def test_a_declined_save_certainly_did_not_happen(mediawiki, wiki, title, php, words):
    base = wiki.read(title)
    wiki.log_in()
    with mediawiki.settings(php), pytest.raises(SiteError, match=words) as caught:
        wiki.save(title, "new", base, "")
    assert not isinstance(caught.value, UnknownOutcome)
    assert wiki.save(title, "new", base, "").parent == base.id


@pytest.mark.parametrize(
    "php",
    [
        f"{ON_EDIT} ob_start(function () {{ http_response_code(503); return 'Busy'; }});",
        f"{ON_EDIT} ob_start(function () {{ header_remove('Content-Length'); return '<html>Hello</html>'; }});",
        f"{ON_EDIT} $wgHooks['APIAfterExecute'][] = function () {{ throw new Exception('Oops'); }};",
        "if (isset($_GET['revids'])) { http_response_code(503); exit; }",
    ],
)
def test_a_save_with_no_clear_answer_is_in_doubt_and_is_not_sent_again(mediawiki, wiki, title, php):
    base = wiki.read(title)
    wiki.log_in()
    before = methods(mediawiki).count("POST")
    with mediawiki.settings(php), pytest.raises(UnknownOutcome):
        wiki.save(title, "new", base, "")
    assert methods(mediawiki).count("POST") == before + 1


def test_a_web_page_in_place_of_the_api_is_an_error(mediawiki, wiki, title):
    with mediawiki.settings("exit('<html>Accept our terms</html>');"), pytest.raises(SiteError, match="terms"):
        wiki.latest([title])


def test_a_moved_page_is_missing_under_its_old_title(mediawiki, wiki, title):
    base = wiki.read(title)
    mediawiki.act("Admin", "move", **{"from": title, "to": f"{title} moved"})
    with pytest.raises(Missing):
        wiki.save(title, "new", base, "")
    with pytest.raises(Missing, match="redirect"):
        wiki.read(title)
    assert mediawiki.text(f"{title} moved") == "old"


def test_rights_and_saves_both_name_a_protected_page(mediawiki, wiki, title):
    assert wiki.rights(title) is None
    assert "cannot be the title" in wiki.rights("[bad]")
    mediawiki.act("Admin", "protect", title=title, protections="edit=sysop")
    assert "protected the page" in wiki.rights(title)
    with pytest.raises(SiteError, match="protected the page"):
        wiki.save(title, "new", wiki.read(title), "")


def test_rights_and_saves_both_name_a_block(mediawiki, title):
    wiki = mediawiki.adapter(user="PlainBot@referee")
    mediawiki.act("Admin", "block", user="PlainBot")
    try:
        assert "blocked the bot" in wiki.rights(title)
        with pytest.raises(SiteError, match="blocked the bot"):
            wiki.save(title, "new", None, "")
    finally:
        mediawiki.act("Admin", "unblock", user="PlainBot")


def test_a_page_can_be_saved_after_the_wikis_clock_is_set_back(mediawiki, wiki, title):
    mediawiki.set_clock(datetime(2039, 1, 1, tzinfo=UTC))
    try:
        mediawiki.edit(title, "ahead")
    finally:
        mediawiki.set_clock(None)
    mediawiki.edit(title, "current")
    assert (base := wiki.read(title)).text == "current"
    assert wiki.save(title, "saved", base, "").text == "saved"
