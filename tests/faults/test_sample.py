"""A quick sample of what `python -m benchmarks.faults` plays."""

import multiprocessing
from functools import partial

import pytest

from bot.ledger.ledger import Ledger
from tests.conftest import serve
from tests.faults.plans import kinds_in, play_every_kind
from tests.faults.processes import Child
from tests.servers.mediawiki import MediaWikiServer

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def own_wiki(tmp_path_factory):
    yield from serve(MediaWikiServer, tmp_path_factory)


def test_no_kind_of_fault_changes_the_game(own_wiki):
    groups = ("host", "wiki", "blog")
    assert play_every_kind(own_wiki, groups, most_games=12).keys() == kinds_in(*groups)


def test_no_kind_of_fault_on_wordpress_changes_the_game(own_wiki, wordpress):
    assert play_every_kind(own_wiki, ["wordpress"], 6, ["fights"], wordpress).keys() == kinds_in("wordpress")


def test_two_copies_can_make_a_ledger_at_the_same_moment(tmp_path):
    together = multiprocessing.get_context("fork").Barrier(2)

    def open_ledger(path):
        together.wait()
        Ledger(path).close()

    for number in range(15):
        children = [Child(partial(open_ledger, tmp_path / str(number))) for _ in range(2)]
        assert [child.result() for child in children] == [None, None]
