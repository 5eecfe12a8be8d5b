"""What a page of a site says about where the site is."""

import re
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from requests import Response


def front_page(url: str) -> str:
    """An address without its query, and without any "index.php" and what follows that."""
    bare = urlsplit(url)._replace(query="", fragment="").geturl().rstrip("/")
    return re.sub(r"/index\.php(?:/.*)?$", "", bare)


def declared_link(reply: Response, relation: str) -> str:
    """The address in the page's <link> of this relation, or nothing."""
    if "html" not in reply.headers.get("Content-Type", ""):
        return ""
    from bs4 import BeautifulSoup  # noqa: PLC0415 - only `init` needs it, and cron pays for imports

    link = BeautifulSoup(b"<!DOCTYPE html>" + reply.content, "lxml").select_one(f'link[rel="{relation}"][href]')
    with suppress(ValueError):
        return urljoin(reply.url, str(link["href"])) if link else ""
    return ""
