"""Finding elements by CSS selector.

Soup Sieve takes longer to compile its first selector than an idle poll takes to read the blog. So the plain
selectors that most layouts need are matched here, and only the others go to it.
"""

import re
from collections.abc import Iterator, Sequence

from bs4.element import Tag

_NAME = "[a-zA-Z][a-zA-Z0-9_-]*"
# As in p, p.class, #id, a[href] or textarea[name=comment].
_PLAIN = re.compile(rf"(?=.)([a-z][a-z0-9]*)?(?:\.({_NAME})|#({_NAME})|\[([a-z]+)\]|\[name=({_NAME})\])?")
_Step = Sequence[str | None]  # those groups


def select(root: Tag, selector: str) -> list[Tag]:
    return list(_matches(root, selector))


def select_one(root: Tag, selector: str) -> Tag | None:
    return next(_matches(root, selector), None)


def _matches(root: Tag, selector: str) -> Iterator[Tag]:
    choices = [[_PLAIN.fullmatch(step) for step in choice.strip().split(" ")] for choice in selector.split(",")]
    if not all(map(all, choices)):
        return root.css.iselect(selector)
    paths = [[step.groups() for step in reversed(choice) if step] for choice in choices]
    return (each for each in root.descendants if isinstance(each, Tag) and any(_ends(each, path) for path in paths))


def _ends(element: Tag, path: Sequence[_Step]) -> bool:
    """Whether the element fits the first step, and ever more distant ancestors the others."""
    if not _fits(element, path[0]):
        return False
    ancestors = element.parents
    return all(any(_fits(ancestor, step) for ancestor in ancestors) for step in path[1:])


def _fits(element: Tag, step: _Step) -> bool:
    tag, class_, id_, attribute, name = step
    return (
        (tag is None or element.name == tag)
        and (class_ is None or class_ in element.get_attribute_list("class"))
        and (id_ is None or element.get("id") == id_)
        and (attribute is None or element.has_attr(attribute))
        and (name is None or element.get("name") == name)
    )
