"""A declared number that cannot be read, as the Emperor finds out about it."""

TRACKER = "Tide: '''3m'''\n{|\n! Villager !! Depth\n|-\n| Alder || 100cm\n|-\n| Birch || 90cm\n|}"
DECLARATIONS = "{|\n! Column !! Type\n|-\n| Depth || number\n|-\n| Tide || number\n|}"


def test_status_and_doctor_list_it(game):
    game.blog.players = None
    game.mediawiki.edit(game.tracker, TRACKER, "Admin")
    game.mediawiki.edit(game.house_rules, DECLARATIONS, "Admin")
    game.configure(game={"packs": ["house"]})
    before_a_run = game.command("doctor").stdout
    game.run()
    for said in (before_a_run, game.command("status").stdout):
        assert 'Alder\'s Depth, which is "100cm"' in said and 'Tide, which is "3m"' in said
