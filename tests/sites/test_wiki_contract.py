"""The embedded wiki and a real MediaWiki must behave alike."""

from datetime import timedelta

import pytest

from bot.sites.embedded.memory import MemoryWiki
from bot.sites.protocols import Conflict, Missing

TABLE = "{|\n" + "\n".join(f"|-\n| Player {number} || 10" for number in range(12)) + "\n|}"


class Embedded:
    def __init__(self, clock):
        self.clock = clock
        self.wiki = MemoryWiki(clock)
        self.text, self.hide, self.delete = self.wiki.text, self.wiki.hide, self.wiki.delete

    def edit(self, title, text, user="Alice", summary=""):
        return self.wiki.edit(title, text, user, summary).id

    def wait(self, minutes):
        self.clock.advance(timedelta(minutes=minutes))
        return self.clock.now


class Real:
    def __init__(self, clock, server):
        self.clock, self.server = clock, server
        self.wiki = server.adapter()
        self.text, self.edit = server.text, server.edit
        self.wait(0)

    def hide(self, title, revision):
        self.server.act("Admin", "revisiondelete", type="revision", target=title, ids=revision, hide="content|user")

    def delete(self, title):
        self.server.act("Admin", "delete", title=title)

    def wait(self, minutes):
        self.clock.advance(timedelta(minutes=minutes))
        self.server.set_clock(self.clock.now)
        return self.clock.now


@pytest.fixture(params=["embedded", "mediawiki"])
def site(request, clock):
    if request.param == "embedded":
        yield Embedded(clock)
        return
    server = request.getfixturevalue("mediawiki")
    yield Real(clock, server)
    server.set_clock(None)


def test_latest_answers_by_title_as_asked_and_leaves_out_what_is_no_page(site, title):
    revision = site.edit(title, "one")
    site.edit(f"{title} old", f"#REDIRECT [[{title}]]")
    loosely = "q" + title[1:].replace(" ", "_")
    latest = site.wiki.latest([title, loosely, f"{title} old", f"{title} never", "a|b", "[bad]"])
    assert latest.ids == {title: revision, loosely: revision}
    assert timedelta(0) <= site.clock.now - latest.horizon < timedelta(seconds=30)
    assert site.wiki.latest([]).ids == {}


def test_read_gives_the_newest_revision_or_the_one_at_a_time(site, title):
    created = site.wait(1)
    first = site.edit(title, "one")
    changed = site.wait(5)
    second = site.edit(title, "two", "Bob", "why")
    newest = site.wiki.read(title)
    assert (newest.id, newest.parent, newest.time) == (second, first, changed)
    assert (newest.user, newest.summary, newest.text) == ("Bob", "why", "two")
    assert site.wiki.read(title, changed) == newest
    assert site.wiki.read(title, changed - timedelta(seconds=1)).id == first
    assert site.wiki.read(title, created - timedelta(days=1)).parent == 0


def test_history_runs_oldest_first_from_after_any_id(site, title):
    first = site.edit(title, "one")
    elsewhere = site.edit(f"{title} other", "other")
    later = [site.edit(title, text) for text in ("two", "three")]

    def after(revision):
        return [each.id for each in site.wiki.history(title, revision)]

    assert after(0) == [first, *later]
    assert after(first) == after(elsewhere) == later
    assert after(later[-1]) == after(later[-1] + 1000) == []


def test_a_hidden_revision_has_no_text_and_is_passed_over(site, title):
    times, ids = [], []
    for text in ("one", "two", "three", "four"):
        times.append(site.wait(1))
        ids.append(site.edit(title, text))
    site.hide(title, ids[0])
    site.hide(title, ids[2])
    shown = [(each.user, each.text) for each in site.wiki.history(title, 0)]
    assert shown == [("", None), ("Alice", "two"), ("", None), ("Alice", "four")]
    assert site.wiki.read(title, times[2]).text == site.wiki.read(title, times[0]).text == "two"


def test_a_save_is_stored_as_the_wiki_tidies_it(site, title):
    site.edit(title, "old")
    base = site.wiki.read(title)
    saved = site.wiki.save(title, " Rene\u0301\r\n\n| 1 + 1 & 🙂 \n\n", base, "[ref K7F2QD] " + "x" * 600)
    assert saved.text == site.text(title) == " René\n\n| 1 + 1 & 🙂"
    assert (saved.parent, saved.user, site.wiki.user) == (base.id, "RefBot", "RefBot")
    assert saved.summary == "[ref K7F2QD] " + "x" * 484 + "..."
    assert site.wiki.read(title) == saved


def test_a_save_that_changes_nothing_makes_no_revision(site, title):
    site.edit(title, TABLE)
    base = site.wiki.read(title)
    assert site.wiki.save(title, TABLE + "\n", base, "nothing") == base == site.wiki.read(title)


def test_a_stale_save_conflicts_even_with_an_edit_far_away_on_the_page(site, title):
    site.edit(title, TABLE)
    base = site.wiki.read(title)
    by_hand = TABLE.replace("Player 0 || 10", "Player 0 || 7")
    site.edit(title, by_hand)
    with pytest.raises(Conflict):
        site.wiki.save(title, TABLE.replace("Player 11 || 10", "Player 11 || 3"), base, "stale")
    assert site.text(title) == by_hand


def test_the_bot_conflicts_with_its_own_edit_too(site, title):
    base = site.wiki.save(title, TABLE, None, "create")
    site.wiki.save(title, TABLE + "\nfirst", base, "first")
    with pytest.raises(Conflict):
        site.wiki.save(title, "second\n" + TABLE, base, "second")


def test_creating_never_overwrites(site, title):
    assert site.wiki.save(title, "mine", None, "create").parent == 0
    with pytest.raises(Conflict):
        site.wiki.save(title, "again", None, "create")
    assert site.text(title) == "mine"


@pytest.mark.parametrize("fate", ["deleted", "redirected"])
def test_a_page_that_has_gone_is_missing_and_is_not_written(site, title, fate):
    site.edit(title, TABLE)
    base = site.wiki.read(title)
    if fate == "deleted":
        site.delete(title)
    else:
        site.edit(title, "#REDIRECT [[Elsewhere]]")
    with pytest.raises(Missing, match=title):
        site.wiki.save(title, TABLE + "\nmore", base, "late")
    with pytest.raises(Missing):
        site.wiki.read(title)
    with pytest.raises(Missing):
        list(site.wiki.history(title, base.id))


def test_a_page_deleted_and_made_again_conflicts(site, title):
    site.edit(title, TABLE)
    base = site.wiki.read(title)
    site.delete(title)
    site.wait(1)
    again = site.edit(title, "again")
    with pytest.raises(Conflict):
        site.wiki.save(title, TABLE + "\nmore", base, "late")
    assert [each.id for each in site.wiki.history(title, base.id)] == [again]
