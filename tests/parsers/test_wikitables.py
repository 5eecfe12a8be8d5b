import json
from pathlib import Path

import pytest
from hypothesis import given

from parsers.tracker.cells import cell_name, cell_value
from parsers.tracker.pieces import Reader
from parsers.wiki import tables as wikitables
from parsers.wiki.tables import Unreadable, scan
from tests.parsers.wikisoup import soup

SAMPLES = json.loads((Path(__file__).parents[1] / "samples" / "tables.json").read_text(encoding="utf-8"))["tables"]
READ_AS_AN_ARGUMENT = ("template_pipes", "multiline_template")  # MediaWiki shows "10 gold" for the 10
REFUSALS = {
    "nested": "holds a table",
    "template_makes_row": "making some of its rows",
    "pipe_magic_word": "makes some of its pipes",
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
def test_reads_as_mediawiki_does_or_refuses(sample):
    page = scan(sample["wikitext"])
    table = page.tables[0]
    if sample["name"] in REFUSALS:
        causes = [table.problem, *(row.problem for row in table.rows)]
        causes += [cell_value(page, cell, Reader())[1] for row in table.rows for cell in row.cells]
        assert REFUSALS[sample["name"]] in " ".join(causes)
        return
    assert not table.problem
    if sample["name"] in READ_AS_AN_ARGUMENT:
        assert cell_value(page, table.rows[1].cells[1], Reader()) == (sample["cells"][1][1].removesuffix(" gold"), "")
        assert [len(row.cells) for row in table.rows] == list(map(len, sample["cells"]))
        return
    assert [[cell_name(page, cell) for cell in row.cells] for row in table.rows] == sample["cells"]
    assert [[cell.is_header for cell in row.cells] for row in table.rows] == sample["is_header"]
    assert [caption.strip() for caption in table.captions] == ([sample["caption"]] if sample["caption"] else [])
    assert sample["spans"] == [
        {"row": down, "col": across, "rowspan": cell.rowspan, "colspan": cell.colspan}
        for down, row in enumerate(table.rows)
        for across, cell in enumerate(row.cells)
        if cell.rowspan * cell.colspan > 1
    ]


def test_a_span_shows_in_every_place_that_it_covers():
    page = scan("{|\n| a || rowspan=2 colspan='2' | b || c\n|-\n| d || e\n|}")
    assert ["".join(cell_name(page, cell) for cell in row.slots) for row in page.tables[0].rows] == ["abbc", "dbbe"]


def test_a_nested_table_keeps_its_rows_to_itself():
    page = scan("{|\n| a\n{|\n| x\n|-\n| y\n|}\n| b\n|}")
    assert [[len(row.cells) for row in table.rows] for table in page.tables] == [[2], [1, 1]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "x" * (wikitables.MAX_PAGE_CHARACTERS + 1), "characters"),
        (lambda: "{|\n|}\n" * (wikitables.MAX_TABLES + 1), "tables"),
        (lambda: "{|\n|\n" * (wikitables.MAX_NESTING + 1), "within one another"),
        (lambda: "{|\n|" + "||" * wikitables.MAX_CELLS, "cells"),
        (lambda: "{|\n| rowspan=999 colspan=999 | a" + "\n|-\n| b" * 999, "cells"),
    ],
)
def test_refuses_a_page_past_a_limit(make, cause):
    with pytest.raises(Unreadable, match=cause):
        scan(make())


@given(soup, soup)
def test_cells_lie_in_order_within_their_rows(first, second):
    for table in scan(f"{{|\n|{first}\n|-\n!{second}").tables:
        offsets = [table.start]
        for row in table.rows:
            offsets += row.start, *(at for cell in row.cells for at in (cell.opens, cell.start, cell.end)), row.end
        assert [*offsets, table.end] == sorted([*offsets, table.end])
