"""Finding a site from whichever of its addresses was pasted. No account is needed."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

from requests import Response

from bot.config.model import api_url, blog_url, web_address
from bot.errors import Trouble, UsageError
from bot.sites.http import Session, is_loopback
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.page_links import declared_link
from bot.sites.protocols import LoginFailed, SiteError
from bot.sites.registry import BLOG_KINDS, blog_kind
from bot.sites.wordpress.api import refuse_wordpress_com

_TIMEOUT = 30.0
_STILL_TELLING = (400, 401, 403, 404)  # a site's own error page names its API too


@dataclass(frozen=True)
class FoundWiki:
    api: str
    page: str  # the title that the address named, unless that is the main page


@dataclass(frozen=True)
class FoundBlog:
    kind: str
    url: str


def pasted(site: str, address: str) -> str:
    """The address with a scheme, which browsers hide."""
    address = address.strip().strip("<>\"'")
    try:
        if "://" not in address:
            address = f"{'http' if is_loopback('//' + address) else 'https'}://{address}"
        web_address(address)
    except ValueError as error:
        # The address is not repeated, since it may hold a password.
        cause = error if str(error).startswith("must") else "cannot be read"
        raise UsageError(f"The {site}'s address {cause}.") from None
    return address


def title_in(address: str) -> str:
    """The title in a wiki page's address, or nothing."""
    parts = urlsplit(address)
    in_path = re.search(r"/(?:index\.php|wiki)/(?!(?:index|api)\.php)(.+)", parts.path)
    title = parse_qs(parts.query).get("title", [unquote(in_path[1]) if in_path else ""])[0]
    return title.replace("_", " ").strip()


def find_wiki(address: str) -> FoundWiki:
    reply = _visit("wiki", address)
    declared = declared_link(reply, "EditURI")
    # The wiki may know itself by another host's name. The user's is the one that a password should go to.
    guesses = [urljoin(reply.url, urlsplit(declared).path)] if declared else []
    guesses += [api_url(reply.url), *(urljoin(reply.url, path) for path in ("api.php", "/w/api.php", "/api.php"))]
    for api in dict.fromkeys(map(api_url, guesses)):
        with suppress(SiteError):
            with suppress(LoginFailed):  # only a MediaWiki would have asked for a login
                MediaWiki(api, "", None).latest([])
            return FoundWiki(api, _page_shown(reply))
    raise Trouble(
        f"{web_address(reply.url)} is not part of a MediaWiki that the bot can read. Open the gamestate page in a "
        'browser and copy its address; or copy that of api.php, from "Entry point URLs" on the page Special:Version.'
    )


def find_blog(address: str) -> FoundBlog:
    refuse_wordpress_com(pasted("blog", address))
    reply = _visit("blog", address)
    for name in BLOG_KINDS:
        if root := blog_kind(name).root_of(reply):
            return FoundBlog(name, root)
    url = blog_url(reply.url)
    raise Trouble(f"The blog answered {url} with HTTP status {reply.status_code}. Give its front page's address.")


def _visit(site: str, address: str) -> Response:
    address = pasted(site, address)
    try:
        return Session(site, web_address(address), _TIMEOUT).request("GET", address, _STILL_TELLING)
    except SiteError as error:
        raise Trouble(str(error).replace(" in the config", "").replace("the next run will try", "try")) from None


def _page_shown(reply: Response) -> str:
    if re.search(r'"wgIsMainPage":\s*(true|!0)|"wgNamespaceNumber":\s*-1', reply.text):
        return ""
    with suppress(ValueError):
        if named := re.search(r'"wgPageName":\s*("(?:\\.|[^"\\])*")', reply.text):
            return str(json.loads(named[1])).replace("_", " ")
    return title_in(reply.url)
