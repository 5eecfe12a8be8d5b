from dataclasses import replace
from datetime import timedelta

import pytest

from bot.sites.embedded.memory import MemoryBlog, MemoryWiki


def test_a_survey_holds_only_what_is_new_or_watched(clock):
    blog = MemoryBlog(clock)
    watched, _forgotten = (blog.add_post("Alder", "Old", "") for _ in range(2))
    clock.advance(timedelta(days=9))
    new = blog.add_post("Alder", "New", "")
    survey = blog.survey(clock.now, {watched: 0})
    assert ([post.id for post in survey.posts], survey.activity) == ([new], {new: 0, watched: 0})
    assert survey.horizon == clock.now


def test_a_comment_that_replaces_a_deleted_one_is_still_activity(clock):
    blog = MemoryBlog(clock)
    post = blog.add_post("Alder", "Talk", "")
    blog.add_comment(post, "Birch", "one")
    blog.delete_comment(post, 0)
    blog.add_comment(post, "Birch", "two")
    assert blog.thread(post).activity == 2


def test_a_renamed_member_keeps_their_id_everywhere(clock):
    blog = MemoryBlog(clock)
    blog.players = ["Alder", "Birch"]
    post = blog.add_post("Alder", "Talk", "")
    blog.add_comment(post, "Alder", "one")
    renamed = replace(blog.member("Alder"), name="Aspen")
    blog.rename_member("Alder", "Aspen")
    thread = blog.thread(post)
    assert thread.post.author == thread.comments[0].author == blog.roster()[0] == renamed
    assert blog.member("Alder").id not in (renamed.id, blog.member("Birch").id)
    with pytest.raises(ValueError, match="already"):
        blog.rename_member("Aspen", "Birch")


def test_the_wiki_spells_titles_and_users_as_mediawiki_does(clock):
    wiki = MemoryWiki(clock)
    assert wiki.edit("quiet_Village", "text", "old_fern").user == "Old fern"
    assert wiki.titles == ["Quiet Village"]


def test_a_thread_that_was_read_stays_as_it_was(clock):
    blog = MemoryBlog(clock)
    post = blog.add_post("Alder", "Talk", "")
    blog.add_comment(post, "Birch", "one")
    blog.add_comment(post, "Birch", "two")
    read = blog.thread(post).comments
    one, two = read
    blog.add_comment(post, "Birch", "three")
    assert blog.thread(post).comments[:2] == read != blog.thread(post).comments
    blog.edit_comment(post, 1, "four")
    blog.delete_comment(post, 0)
    assert (read, read[-1], read[1:], read[::-1]) == ((one, two), two, (two,), (two, one))
