import pytest
from bs4 import BeautifulSoup

from parsers.css import select, select_one

SOUP = BeautifulSoup(
    '<!DOCTYPE html><div id="Main" class="a b"><H3 class="b">1<a href="">2</a><a name="n">3</a></H3>'
    '<p class="B ab" title="x,y">4</p><div class="b"><p id="main">5</p></div></div>',
    "lxml",
)


@pytest.mark.parametrize(
    "selector",
    [
        *["p", "H3", ".b", "div.b", "p.b", "#Main", "p#main", "a[href]", "a[name=n]", "p, h3.b", "i"],
        *["div div p", "#Main .b p", ".b #Main p", "div > p", '[title="x,y"]'],
    ],
)
def test_elements_are_found_as_soup_sieve_finds_them(selector):
    for root in (SOUP, SOUP.div):
        assert list(map(id, select(root, selector))) == list(map(id, root.select(selector)))
        assert select_one(root, selector) is root.select_one(selector)
