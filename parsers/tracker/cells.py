"""What one cell says, as a value or as a name."""

import re

from parsers.wiki.mask import TEMPLATE, mask
from parsers.wiki.tables import Cell, ScannedPage
from parsers.wiki.text import PICTURE, UNSEEN_STYLE, visible

_BOLD = re.compile(r"\s*+(?:'''.{1,200}?'''|<b>[^<]*+</b>):?\s*+")


def cell_mask(page: ScannedPage, cell: Cell) -> str:
    masked = page.masked[cell.start : cell.end]
    # The page's mask hides a template whole, parameters and all.
    return mask(page.text[cell.start : cell.end]) if page.masked[cell.start - 1] == TEMPLATE else masked


def cell_text(page: ScannedPage, cell: Cell | None) -> str:
    """The cell's visible text, less any template."""
    if cell is None or (cell.opens < cell.start and UNSEEN_STYLE.search(page.masked, cell.opens, cell.start)):
        return ""
    source, masked = page.text[cell.start : cell.end], cell_mask(page, cell)
    if TEMPLATE in masked:
        source = "".join(typed for typed, shown in zip(source, masked, strict=True) if shown != TEMPLATE)
    return visible(source, inline=True)


def cell_name(page: ScannedPage, cell: Cell | None) -> str:
    return cell_text(page, cell).replace("\n", " ")


def obstacle(page: ScannedPage, cell: Cell, text: str) -> str:
    """Why `text`, the cell's visible text, may not be all that the cell shows; or nothing."""
    masked = cell_mask(page, cell)
    if TEMPLATE in masked:
        return "it holds a template"
    if "{|" in masked and "\n" in masked:
        return "it holds a table"
    return "it holds only a picture" if not text and PICTURE.search(masked) else ""


def is_heading(page: ScannedPage, cell: Cell | None) -> bool:
    """Whether the cell is a header, or is made to look like one."""
    return cell is not None and (cell.is_header or bool(_BOLD.fullmatch(page.masked, cell.start, cell.end)))
