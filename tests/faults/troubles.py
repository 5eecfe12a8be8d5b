"""Troubles to give a game on the embedded sites, and house rules to meet them."""

from contextlib import contextmanager
from dataclasses import replace

from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.ledger.reader import AT_ONCE
from bot.sites.embedded.memory import MemoryBlog
from bot.sites.protocols import Missing, SaveRefused

BONUS = '\n{| class="wikitable"\n! When !! Effects\n|-\n| a player gains Gems || they gain 1 Energy\n|}'


AUCTION = """
{| class="wikitable"
! Phrase !! On !! Effects
|-
| I auction a Gem || || open an Auction for 4 hours with Leader me
|-
| I bid || Auction || set the Auction's Leader to me
|}
{| class="wikitable"
! When !! Effects
|-
| an Auction ends || the Auction's Leader gains 1 Gems
|}
{| class="wikitable"
! Column !! Type
|-
| Auction's Leader || hidden text
|}"""


def back_up(play):
    """Give the function that restores the backup."""
    services, backup = play.services, Ledger()
    services.ledger._database.backup(backup._database)

    def restore():
        play.services = Services(services.config, services.packs, play.blog, play.wiki, backup)

    return restore


def cache_the_blog(play):
    """Give a context in which the blog looks as it does now, and hides its age."""
    blog, survey = play.blog, play.blog.survey
    front_page, threads = survey(AT_ONCE, {}), {post: blog.thread(post) for post in blog.posts}

    @contextmanager
    def cached():
        blog.survey = lambda *asked: replace(front_page, horizon=play.clock.now)
        blog.thread = lambda post: replace(threads[post], horizon=play.clock.now)
        yield
        blog.survey = lambda since, watched: survey(AT_ONCE, watched)
        del blog.thread

    return cached


@contextmanager
def refusing_saves(play):
    def refuse(*asked):
        raise SaveRefused("A filter objects.")

    play.wiki.save = refuse
    yield
    del play.wiki.save


@contextmanager
def hiding(play, hidden):
    """The front page lists the post, but its own page is not found."""

    def thread(post):
        if post == hidden:
            raise Missing("The blog has no such post.")
        return MemoryBlog.thread(play.blog, post)

    play.blog.thread = thread
    yield
    del play.blog.thread


def comments_of_the_bot(play):
    return [each.html for post in play.blog.posts for each in play.blog.thread(post).comments if each.author.is_bot]


@contextmanager
def cutting(play, cut):
    """The thread shows none of its comments, and is known to have more."""
    play.blog.thread = lambda post: replace(
        MemoryBlog.thread(play.blog, post), **({"comments": (), "complete": False} if post == cut else {})
    )
    yield
    del play.blog.thread
