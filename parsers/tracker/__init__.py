"""A hand-typed wiki page as named cells that can be read and changed."""

from parsers.tracker.addresses import Address, Markup
from parsers.tracker.page import MAX_PROBLEMS, Tracker
from parsers.tracker.shapes import Shape
from parsers.wiki.tables import Unreadable

__all__ = ["MAX_PROBLEMS", "Address", "Markup", "Shape", "Tracker", "Unreadable"]
