"""Every kind of fault. Each is a generator as `Rig.play` describes, of the rig and a source of chance."""

import math
import multiprocessing
from dataclasses import replace
from datetime import timedelta
from email.utils import formatdate
from functools import partial

from bot.errors import UsageError
from bot.inbox.messages import REREAD
from tests.faults.processes import Child, Killed, at_point, die, fill_disk
from tests.faults.proxy import Reply, Trap
from tests.faults.rig import is_anonymous_read
from tests.play import TRACKER
from tests.servers.wordpress import HIDE_API

# A scene has at most one fault from each group, and they begin in this order. The last two are alternatives.
GROUPS = {"host": {}, "wiki": {}, "blog": {}, "wordpress": {}}
_TERMS = b"<html><body><h1>Just a moment</h1><p>Accept our terms to go on.</p><form></form></body></html>"


def kind(group, name, *arguments):
    def register(fault):
        GROUPS[group][f"{group}: {name}"] = partial(fault, *arguments)
        return fault

    return register


def on_every_site(name, *arguments):
    def register(fault):
        for group, proxy in (("wiki", "wiki"), ("blog", "blog"), ("wordpress", "blog")):
            kind(group, name, proxy, *arguments)(fault)
        return fault

    return register


def _lasting(rig, polls, has_fired):
    """Last for that many polls from the first that runs into the fault, or until the bot has nothing left to do."""
    while polls and not rig.is_caught_up:
        yield
        polls -= bool(has_fired())
    return bool(has_fired())


def _trapping(rig, site, trap, polls=1):
    rig.proxies[site].traps.append(trap)
    try:
        return (yield from _lasting(rig, polls, lambda: trap.hits))
    finally:
        rig.proxies[site].traps.remove(trap)


def _is_write(request):
    return request.is_write


def _write_trap(rig, chance, answer, times=1):
    return Trap(_is_write, answer, min(chance.choice((0, 0, 1, 2)), rig.most_skipped), times)


def _has_said(rig, site, words):
    return lambda: any(words.encode() in reply.body for _, reply in rig.proxies[site].answered)


def _dated(rig, reply, *headers):
    kept = [header for header in reply.headers if header[0] != "Date"]
    return replace(reply, headers=(*kept, ("Date", formatdate(rig.clock.now.timestamp(), usegmt=True)), *headers))


def _until_caught_up(rig):
    while not rig.is_caught_up:
        yield


# Requests and replies


@on_every_site("a write lands, and answers 503", Reply(503))
@on_every_site("a write lands, and never answers", Reply(200, manner="never"))
@on_every_site("a write lands, and its answer drips", Reply(200, b" " * 999, manner="dripped"))
@on_every_site("a write lands, and its answer is cut", Reply(200, b'{"edit": {"result": "Success"}}', manner="cut"))
def _answer_lost(site, reply, rig, chance):
    return _trapping(rig, site, _write_trap(rig, chance, lambda request: rig.proxies[site].forward(request) and reply))


@on_every_site("writes are lost on the way")
def _writes_lost(site, rig, chance):
    reply = chance.choice((Reply(503), Reply(502), Reply(200, manner="hung up"), _dated(rig, Reply(200, _TERMS))))
    return _trapping(rig, site, _write_trap(rig, chance, lambda request: reply, math.inf), chance.randint(1, 4))


@on_every_site("a write lands only later")
def _lands_later(site, rig, chance):
    proxy, delayed = rig.proxies[site], []

    def land():
        while delayed:
            proxy.forward(delayed.pop())

    yield from _trapping(rig, site, _write_trap(rig, chance, lambda request: delayed.append(request) or Reply(504)))
    fired, when = bool(delayed), chance.choice(("before the next poll", "just before the next try", "after it"))
    if when == "just before the next try":
        yield from _trapping(rig, site, Trap(_is_write, lambda request: land() or proxy.forward(request)))
    elif when == "after it":
        yield from _until_caught_up(rig)
    land()
    return fired


@on_every_site("down from some request on", Reply(503))
@on_every_site("rate limit (429)", Reply(429, headers=(("Retry-After", "60"),)))
@on_every_site("a terms or challenge page with 200", Reply(200, _TERMS))
def _in_the_way(site, reply, rig, chance):
    skip = min(chance.randrange(9), rig.most_skipped + 2)
    trap = Trap(lambda request: True, lambda request: _dated(rig, reply), skip, math.inf)
    return _trapping(rig, site, trap, chance.randint(1, 2))


# The wiki


@kind("wiki", "the login expires")
def _wiki_login_expires(rig, chance):
    def without_session(request):
        headers = {name: value for name, value in request.headers.items() if name != "Cookie"}
        return rig.proxies["wiki"].forward(replace(request, headers=headers))

    return _trapping(rig, "wiki", _write_trap(rig, chance, without_session))


_EDIT_LIMIT = "$wgHooks['PingLimiter'][] = function ($u, $a, &$hit) { $hit = $a === 'edit'; return false; };"
_PAGE, _BOT = {"title": TRACKER}, {"user": "RefBot"}


@kind("wiki", "edit rate limit", '"ratelimited', _EDIT_LIMIT)
@kind("wiki", "read-only", "Moving house", "$wgReadOnly = 'Moving house';")
def _wiki_setting(answer, php, rig, chance):
    with rig.mediawiki.settings(php):
        return (yield from _lasting(rig, chance.randint(1, 2), _has_said(rig, "wiki", answer)))


@kind("wiki", "the bot is blocked", '"blocked', ("block", _BOT), ("unblock", _BOT))
@kind("wiki", "the tracker is deleted", f'"{TRACKER}","missing"', ("delete", _PAGE), ("undelete", _PAGE))
@kind(
    "wiki",
    "the tracker is protected",
    '"protectedpage',
    ("protect", _PAGE | {"protections": "edit=sysop"}),
    ("protect", _PAGE | {"protections": "edit=all"}),
)
@kind(
    "wiki",
    "the tracker is moved",
    '"redirect":true',
    ("move", {"from": TRACKER, "to": "Elsewhere"}),
    ("move", {"from": "Elsewhere", "to": TRACKER, "noredirect": 1}),
)
def _admin_action(answer, do, undo, rig, chance):
    rig.mediawiki.act("Admin", do[0], **do[1])
    fired = yield from _lasting(rig, chance.randint(1, 2), _has_said(rig, "wiki", answer))
    rig.mediawiki.act("Admin", undo[0], **undo[1])
    return fired


@kind("wiki", "a player edits before every save")
def _edit_war(rig, chance):
    def scribble_first(request):
        rig.scribbles += 1
        rig.mediawiki.act("Admin", "edit", title=TRACKER, prependtext=f"<!-- scribble {rig.scribbles} -->\n")
        return rig.proxies["wiki"].forward(request)

    trap = Trap(lambda request: request.form.get("title") == TRACKER, scribble_first, 0, chance.choice((1, 2, 3, 10)))
    return _trapping(rig, "wiki", trap, 2)


# The blog


@kind("blog", "a comment is dropped behind a 200")
def _comment_dropped(rig, chance):
    def as_if_taken(request):
        return rig.proxies["blog"].forward(replace(request, method="GET", path=request.form["RET"], body=b""))

    return _trapping(rig, "blog", _write_trap(rig, chance, as_if_taken, chance.randint(1, 2)), 2)


@kind("blog", "the login expires")
def _blog_login_expires(rig, chance):
    def expire_first(request):
        chance.choice((rig.server.expire_logins, rig.server.expire_forms))()
        return rig.proxies["blog"].forward(request)

    return _trapping(rig, "blog", _write_trap(rig, chance, expire_first))


@kind("blog", "the comment timelock")
def _timelock(rig, chance):
    rig.server.timelock = chance.choice((20, 90))  # the bot waits out the one, and leaves the other to a later poll
    fired = yield from _lasting(rig, 2, _has_said(rig, "blog", "only allowed to post comments"))
    rig.server.timelock = 0
    return fired


@kind("blog", "a stale copy of a thread", False, False)
@kind("blog", "a stale front page, with its age", True, True)
@kind("blog", "a stale front page, passed off as new", True, False)
def _stale(is_front, tells_age, rig, chance):
    if is_front and not tells_age and not rig.scene.is_timeless:
        return False  # its messages would be late, and so count from when they were seen
    older = rig.copies[: chance.randint(len(rig.copies) // 2, len(rig.copies))]
    copies = {path: (time, reply) for path, time, reply in older if (path == "/") == is_front}

    def from_cache(request):
        time, reply = copies[request.path]
        age = [("Age", str(int((rig.clock.now - time).total_seconds())))] if tells_age else []
        return _dated(rig, reply, *age)

    skip = 0 if is_front else min(chance.randrange(3), rig.most_skipped)
    trap = Trap(lambda request: is_anonymous_read(request) and request.path in copies, from_cache, skip, math.inf)
    return (yield from _trapping(rig, "blog", trap, chance.randint(1, 2)))


@kind("blog", "a thread is not found for a moment")
def _not_found(rig, chance):
    known = {path for path, *_ in rig.copies} - {"/"}  # a new post would be late instead
    trap = Trap(lambda request: request.path in known, lambda request: _dated(rig, Reply(404)), chance.randrange(4))
    return _trapping(rig, "blog", trap)


@kind("blog", "a thread is cut at 100 comments")
def _thread_cut(rig, chance):
    """By design the Event is held, with a notice, until the whole thread can be read."""
    if not rig.scene.ends:
        return False
    post = rig.posts[rig.scene.ends]
    before = len(rig.blog.thread(post).comments)
    for _ in range(100):
        rig.blog.add_comment(post, "Cedar", "Fight! Fight!")
    yield from _until_caught_up(rig)
    rig.extra_notices.append("does not show all of this thread")
    rig.server.paginate, rig.is_caught_up = True, False
    rig.wait(REREAD)
    yield from _until_caught_up(rig)
    for _ in range(100):  # or the rest of the game would be slow
        rig.blog.delete_comment(post, before)
    _forget_the_past(rig)
    return True


@kind("blog", "a move is edited once ruled on", "edit")
@kind("blog", "a move or notice is deleted once ruled on", "delete")
def _comment_changed(how, rig, chance):
    """By design the ruling stands, and an edit gets one notice."""
    said = [act.words[1] for act in rig.scene.acts if act.verb == "say" and len(act.words) == 2]
    if not said:
        return False
    yield from _until_caught_up(rig)
    post = rig.posts["Actions"]
    comments = rig.blog.thread(post).comments
    move = max(index for index, comment in enumerate(comments) if comment.html == said[-1])
    if how == "edit":
        rig.blog.edit_comment(post, move, "Never mind.")
        rig.extra_notices.append("The edit does not count")
    else:
        rig.blog.delete_comment(post, chance.choice((move, len(comments) - 1)))
    _forget_the_past(rig)
    rig.wait(REREAD + timedelta(minutes=1))
    return True


def _forget_the_past(rig):
    """An older ledger or page could not know what a changed comment said. tests/faults/test_restoring.py has those."""
    rig.backups.clear()
    rig.copies.clear()
    rig.proxies["blog"].answered.clear()


# WordPress


@kind("wordpress", "a stale list of comments, with its age")
def _stale_comments(rig, chance):
    copies = {path: (time, reply) for path, time, reply in rig.copies if "_fields=id%2Cpost" in path}

    def from_cache(request):
        time, reply = copies[request.path]
        return _dated(rig, reply, ("Age", str(int((rig.clock.now - time).total_seconds()))))

    trap = Trap(lambda request: request.path in copies, from_cache, 0, math.inf)
    return _trapping(rig, "blog", trap, chance.randint(1, 2))


@kind("wordpress", "a post is a draft for a moment")
def _draft(rig, chance):
    if not rig.scene.is_timeless:
        return False  # its messages may be late, and so count from when they were seen
    route = f"posts/{rig.posts['Actions']}"
    rig.wordpress.act("Fern", route, status="draft")
    yield
    rig.wordpress.act("Fern", route, status="publish")
    rig.is_caught_up = False
    return True


@kind("wordpress", "the API is hidden from guests")
def _api_hidden(rig, chance):
    with rig.wordpress.plugin(HIDE_API):
        return (yield from _lasting(rig, 2, _has_said(rig, "blog", "rest_not_logged_in")))


# The bot's own machine


def _in_child(rig, point, happen):
    def work():
        at_point(point, happen)
        rig.poll()

    if trouble := Child(work).result():
        raise trouble


def killed_at(point, rig):
    rig.run = partial(_in_child, rig, point, die)
    yield
    return isinstance(rig.trouble, Killed)


@kind("host", "killed, up to four times running")
def _killed(rig, chance):
    point, fired = chance.randrange(14), False
    for _ in range(chance.randint(1, 4)):
        fired |= yield from killed_at(point, rig)
    return fired


@kind("host", "the disk is full")
def _disk_full(rig, chance):
    rig.run = partial(_in_child, rig, chance.randrange(12), fill_disk)
    yield
    return "See that the disk has room" in str(rig.trouble)


@kind("host", "two copies start at once")
def _two_copies(rig, chance):
    together, troubles = multiprocessing.get_context("fork").Barrier(2), []

    def run_both():
        children = [Child(lambda: (together.wait(), rig.poll())) for _ in range(2)]
        troubles.extend(filter(None, [child.result() for child in children]))
        for trouble in troubles:
            if "already running" not in str(trouble):
                raise trouble

    rig.run = run_both
    yield
    return any("already running" in str(trouble) for trouble in troubles)


@kind("host", "the ledger is lost")
def _ledger_lost(rig, chance):
    """By design the bot refuses to run, until the ledger is back."""
    if not rig.bot_edits():
        return False
    kept, asked = rig.ledger.read_bytes(), {proxy: len(proxy.asked) for proxy in rig.proxies.values()}
    rig.ledger.unlink()
    try:
        rig.poll()
    except UsageError as refusal:
        assert "Restore the ledger" in str(refusal)
    else:
        raise AssertionError("The bot ran without its ledger.")
    assert not any(request.is_write for proxy, count in asked.items() for request in proxy.asked[count:])
    rig.ledger.write_bytes(kept)
    yield
    return True


@kind("host", "the ledger is restored from an older backup")
def _ledger_restored(rig, chance):
    # A secret told since the backup is gone, so the move that reads it has to have been made.
    yield from _until_caught_up(rig) if rig.scene.has("tell") else [None] * chance.randrange(3)
    if not rig.backups:
        return False
    rig.ledger.write_bytes(chance.choice(rig.backups))
    rig.restart()
    rig.is_caught_up = False
    return True
