"""A message gets one reply, and no notice holds up another post's."""

import pytest

from bot.outbox.replies import MAX_REPLY
from bot.reports.status import status_of
from bot.sites.protocols import SiteError, TextRefused
from tests.play import Play, page


def camp():
    return Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": page("camp-rules.wiki")})


def replies(play, post=None):
    return [each.html for each in play.blog.thread(post or play.standing_post).comments if each.author.is_bot]


def test_several_moves_get_one_reply_that_has_each_reference():
    play = camp()
    step = play.do("Ann", "I work. I feast. I pray.")
    (reply,) = replies(play)
    assert [entry.verdict for entry in play.entries(step)] == ["accepted", "accepted", "rejected"]
    assert all(f"[ref {entry.ref}]" in reply for entry in play.entries(step))


def test_two_messages_in_one_second_get_a_reply_each():
    play = camp()
    play.do("Ann", "I work.", down=True)
    play.do("Bob", "I work.", wait="0s")
    assert len(replies(play)) == 2


def test_a_failed_save_between_two_moves_does_not_split_their_reply(monkeypatch):
    play, saves = camp(), []
    save = play.wiki.save

    def fails_the_second_time(title, *rest):
        saves.append(title)
        if saves.count("Gamestate") == 2 and title == "Gamestate":
            raise SiteError("The wiki is down.")
        return save(title, *rest)

    monkeypatch.setattr(play.wiki, "save", fails_the_second_time)
    with pytest.raises(SiteError):
        play.do("Ann", "I work. I feast. I work.")
    play.do(wait="1m")
    assert [reply.count("Accepted") for reply in replies(play)] == [3]


def test_a_reply_too_long_for_the_blog_is_sent_in_parts():
    rules = f'{{|\n! Phrase !! Effects\n|-\n| I sing || gain 1 Gold; say "{"La la. " * 70}"\n|}}'
    play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules})
    play.do("Ann", "I sing. " * 12)
    assert [notice.full_text.count("Accepted") for notice in play.notices()] == [6, 6]
    assert all(len(notice.full_text.encode()) <= MAX_REPLY for notice in play.notices())


def test_a_notice_does_not_wait_behind_another_posts_backlog(monkeypatch):
    play, posts = camp(), []
    other = play.do("Fern", "More moves here.", post="More")
    comment = play.blog.comment
    monkeypatch.setattr(play.blog, "comment", lambda post, text: posts.append(post) or comment(post, text))
    for _ in range(5):
        play.do("Ann", "I work.", down=True)
    play.do("Bob", "I work.", on=other)
    assert posts.index(play.posts[other]) == 1


def test_a_notice_that_the_blog_drops_holds_up_only_its_own_post(monkeypatch):
    play = camp()
    other = play.do("Fern", "More moves here.", post="More")
    comment = play.blog.comment
    monkeypatch.setattr(play.blog, "comment", lambda post, text: post != play.standing_post and comment(post, text))
    play.do("Ann", "I work.", down=True)
    play.do("Bob", "I work.", on=other)
    assert (len(replies(play)), len(replies(play, play.posts[other]))) == (0, 1)


@pytest.mark.parametrize(("word", "is_sent"), [("feast", True), ("Energy", False)], ids=["quoted", "its own"])
def test_a_firewall_that_stops_one_notice_stops_no_other(monkeypatch, word, is_sent):
    play = camp()
    comment = play.blog.comment

    def behind_a_firewall(post, text):
        if word in text:
            raise TextRefused("The blog's firewall refused a comment.")
        return comment(post, text)

    monkeypatch.setattr(play.blog, "comment", behind_a_firewall)
    ref = play.ref(play.do("Ann", "I feast."))
    play.do("Bob", "I work.")
    assert [ref in reply for reply in replies(play)] == [True, False][not is_sent :]
    assert any(ref in note.text for note in status_of(play.view).warnings) != is_sent
