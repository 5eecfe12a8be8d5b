"""A quick sample of what `python -m benchmarks.faults` plays."""

import pytest

from tests.conftest import serve
from tests.faults.plans import KINDS, play_every_kind
from tests.servers.mediawiki import MediaWikiServer

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture
def own_wiki(tmp_path_factory):
    yield from serve(MediaWikiServer, tmp_path_factory)


def test_no_kind_of_fault_changes_the_game(own_wiki):
    assert play_every_kind(own_wiki, most_games=9).keys() == KINDS.keys()
