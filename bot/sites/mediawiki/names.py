"""Titles and user names as MediaWiki spells them."""

import unicodedata
from functools import lru_cache
from urllib.parse import quote


@lru_cache(maxsize=1024)
def wiki_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    return name[:1].upper() + name[1:]


def title_in_url(title: str) -> str:
    return quote(wiki_name(title).replace(" ", "_"), safe="/:,()!")
