"""The rig with a real WordPress for its blog."""

from bot.sites.wordpress.adapter import WordPress
from parsers.blog.speech import read_speech
from tests.faults.rig import Rig


class _Players:
    """What the scripts do to a blog. WordPress has no roster, so setting `players` does nothing."""

    def __init__(self, site):
        self.site = site

    def add_post(self, by, title, html):
        return self.site.add_post(self._account(by), title, html)

    def add_comment(self, post, by, html):
        self.site.add_comment(post, self._account(by), html)

    @property
    def notices(self):
        comments = self.site.act("Fern", "comments&orderby=id&order=asc&per_page=100", "GET")
        own = [each for each in comments if each["author_name"] == self.site.user]
        return [(str(each["post"]), read_speech(each["content"]["rendered"]).text) for each in own]

    def _account(self, name):
        if name not in self.site.passwords:
            self.site.add_user(name, "author")
        return name


class WordPressRig(Rig):
    """It empties the blog before and after, so that each game's comments have the same ids."""

    def __init__(self, mediawiki, wordpress, pack, **options):
        self.wordpress = wordpress
        super().__init__(mediawiki, pack, **options)

    def new_blog(self):
        self.wordpress.empty()
        self.wordpress.set_clock(self.clock.now)
        return _Players(self.wordpress)

    def serve_blog(self, stack):
        stack.callback(self.wordpress.set_clock, None)
        stack.callback(self.wordpress.empty)
        return self.wordpress.port

    def blog_adapter(self, url, **options):
        return WordPress(url, self.wordpress.user, self.wordpress.password, **options)

    def wait(self, span):
        super().wait(span)
        self.wordpress.set_clock(self.clock.now)
