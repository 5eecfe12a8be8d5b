"""The kinds of blog that the bot can referee on. Only the one that a game uses is ever imported."""

from importlib import import_module

from bot.sites.blog_kind import BlogKind

# Each is a folder here whose `kind.py` has a `Kind`. `init` asks them in this order, and the last takes any page.
BLOG_KINDS = ("wordpress", "blognomic")


def blog_kind(name: str) -> type[BlogKind]:
    kind: type[BlogKind] = import_module(f"bot.sites.{name}.kind").Kind
    return kind
