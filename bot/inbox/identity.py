"""Which stored message each comment is. A ruling's reference derives from that key, so it must never change."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import count

from bot.ledger.reader import LedgerReader
from parsers.blog.messages import Comment
from parsers.blog.speech import shortened

_ID_IN_LINK = re.compile(r"#comment-(\d+)$")


def digest_of(html: str) -> str:
    return hashlib.blake2s(html.encode(errors="replace"), digest_size=8).hexdigest()


def comment_keys(
    ledger: LedgerReader, post: str, comments: Sequence[Comment], notices: Sequence[Comment], stored: Mapping[str, str]
) -> list[str]:
    """A key for each player's comment. `stored` has the digests of the post's messages in the ledger, by key."""
    if all(comment.id is None for comment in comments):
        return _keys_by_time(post, comments, stored)
    by_id = [f"{post}|comment {comment.id}" for comment in comments]
    # A ledger of format 1 has even these under their times.
    timed = [key for key in stored if key != post and not key.startswith(f"{post}|comment ")]
    # A backup of one lacks its later comments, but the notices that answered them show their keys.
    new_ids = [comment.id or 0 for comment, key in zip(comments, by_id, strict=True) if key not in stored]
    answers = "".join(notice.html for notice in notices if new_ids and (notice.id or 0) > new_ids[0])
    if not timed and not answers:
        return by_id
    linked = _linked_ids(ledger, sorted(timed, key=lambda key: stored[key] != ""))
    unlinked = set(timed) - set(linked.values())
    by_time = _keys_by_time(post, comments, stored)

    def was_used(key: str) -> bool:
        return key in unlinked or (key not in stored and ledger.ref_for(f"{key}#0") in answers)

    return [
        new if new in stored else linked.get(comment.id) or (old if was_used(old) else new)
        for comment, new, old in zip(comments, by_id, by_time, strict=True)
    ]


def _linked_ids(ledger: LedgerReader, keys: Collection[str]) -> dict[int | None, str]:
    """By the site's id in a stored comment's link, the last of the keys that have it."""
    items = filter(None, map(ledger.item, keys))
    return {int(found[1]): item.key for item in items if (found := _ID_IN_LINK.search(item.url))}


def _keys_by_time(post: str, comments: Sequence[Comment], stored: Mapping[str, str]) -> list[str]:
    """An author's comments in one second are numbered. Each keeps its number when another comes or goes."""
    seconds: defaultdict[str, list[int]] = defaultdict(list)
    for index, comment in enumerate(comments):
        author = comment.author.id or f"guest {comment.author.name}"
        seconds[f"{post}|{author}|{_second_of(comment.time)}"].append(index)
    if len(seconds) == len(comments) and not any(key.rpartition("|")[0] in seconds for key in stored):
        return [f"{second}|1" for second in seconds]  # as nearly always, each is new and alone in its second
    alike: defaultdict[tuple[str, str], list[str]] = defaultdict(list)  # stored keys, by second and digest
    for key in sorted(stored, key=lambda key: (len(key), key)):
        alike[key.rpartition("|")[0], stored[key]].append(key)
    keys: dict[int, str] = {}
    for second, indexes in seconds.items():
        for index in indexes:
            if same_text := alike[second, digest_of(shortened(comments[index].html))]:
                keys[index] = same_text.pop(0)
        taken = {keys.get(index) for index in indexes}
        spare = (key for number in count(1) if (key := f"{second}|{number}") not in taken)
        keys |= {index: next(spare) for index in indexes if index not in keys}
    return [keys[index] for index in range(len(comments))]


def _second_of(time: datetime) -> str:
    return f"{time.year}{time.month:02}{time.day:02}{time.hour:02}{time.minute:02}{time.second:02}"
