"""Finding elements by CSS selector.

Soup Sieve takes longer to compile its first selector than an idle poll takes to read the blog. So the plain
selectors that most layouts need are matched here, and only the others go to it.
"""

import re
from collections.abc import Iterator

from bs4.element import Tag

_NAME = "[a-zA-Z][a-zA-Z0-9_-]*"
_PLAIN = re.compile(rf"(?=.)([a-z][a-z0-9]*)?(?:\.({_NAME})|#({_NAME})|\[([a-z]+)\])?")


def select(root: Tag, selector: str) -> list[Tag]:
    return list(_matches(root, selector))


def select_one(root: Tag, selector: str) -> Tag | None:
    return next(_matches(root, selector), None)


def _matches(root: Tag, selector: str) -> Iterator[Tag]:
    parts = [_PLAIN.fullmatch(part.strip()) for part in selector.split(",")]
    if not all(parts):
        yield from root.css.iselect(selector)
        return
    choices = [part.groups() for part in parts if part]
    for element in root.descendants:
        if isinstance(element, Tag) and any(_fits(element, *choice) for choice in choices):
            yield element


def _fits(element: Tag, name: str | None, class_: str | None, id_: str | None, attribute: str | None) -> bool:
    return (
        (name is None or element.name == name)
        and (class_ is None or class_ in element.get_attribute_list("class"))
        and (id_ is None or element.get("id") == id_)
        and (attribute is None or element.has_attr(attribute))
    )
