"""Each site is told how to reach whoever runs the bot."""

import math
from datetime import UTC, datetime

import pytest

from bot.config.model import Config
from bot.service.startup import open_blog, open_wiki
from bot.sites.protocols import SiteError
from tests.faults.proxy import FaultyProxy, Reply, Trap


@pytest.mark.parametrize("kind", ["blognomic", "wordpress"])
def test_the_configs_contact_is_in_the_user_agent(kind):
    with FaultyProxy(site_port=None) as site:
        site.traps.append(Trap(lambda ask: True, lambda ask: Reply(404), times=math.inf))
        config = Config.model_validate(
            {
                "game": {"emperor": "Fern", "tracker": "Gamestate", "packs": ["house"], "mode": "advise"},
                "blog": {"kind": kind, "url": site.url},
                "wiki": {"api": site.url},
                "bot": {"contact": "fern@example.invalid"},
            }
        )
        with pytest.raises(SiteError):
            open_blog(config).adapter.survey(datetime.now(UTC), {})
        with pytest.raises(SiteError):
            open_wiki(config).latest(["Gamestate"])
    assert [ask.headers["User-Agent"].endswith("; fern@example.invalid)") for ask in site.asked] == [True, True]
