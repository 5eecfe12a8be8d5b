"""What one cell says, as a value or as a name."""

import re

from parsers.tracker.pieces import Reader, mask_unseen
from parsers.wiki.mask import TEMPLATE, mask
from parsers.wiki.tables import ScannedPage, WikiCell
from parsers.wiki.text import PICTURE, UNSEEN_STYLE, visible

_BOLD = re.compile(r"\s*+(?:'''.{1,200}?'''|<b>[^<]*+</b>):?\s*+")


def cell_mask(page: ScannedPage, cell: WikiCell) -> str:
    masked = page.masked[cell.start : cell.end]
    # The page's mask hides a template whole, parameters and all.
    return mask(page.text[cell.start : cell.end]) if page.masked[cell.start - 1] == TEMPLATE else masked


def cell_text(page: ScannedPage, cell: WikiCell | None) -> str:
    """The cell's visible text, less any template."""
    if cell is None or _is_unseen(page, cell):
        return ""
    source, masked = page.text[cell.start : cell.end], cell_mask(page, cell)
    if TEMPLATE in masked:
        source = "".join(typed for typed, shown in zip(source, masked, strict=True) if shown != TEMPLATE)
    return visible(source, inline=True)


def cell_name(page: ScannedPage, cell: WikiCell | None) -> str:
    return cell_text(page, cell).replace("\n", " ")


def cell_value(page: ScannedPage, cell: WikiCell, reader: Reader) -> tuple[str, str]:
    """What a cell says, and why that may not be all that it shows, if it may not."""
    source, masked = page.text[cell.start : cell.end], cell_mask(page, cell)
    text = "" if _is_unseen(page, cell) else reader.text(source)
    if "{|" in masked and "\n" in masked:
        return text, "it holds a table"
    if cause := reader.obstacle(source):
        return text, cause
    return text, "it holds only a picture" if not text and PICTURE.search(mask_unseen(source)) else ""


def _is_unseen(page: ScannedPage, cell: WikiCell) -> bool:
    return cell.opens < cell.start and bool(UNSEEN_STYLE.search(page.masked, cell.opens, cell.start))


def is_heading(page: ScannedPage, cell: WikiCell | None) -> bool:
    """Whether the cell is a header, or is made to look like one."""
    return cell is not None and (cell.is_header or bool(_BOLD.fullmatch(page.masked, cell.start, cell.end)))
