"""The installed command, on a real MediaWiki, with no account."""

import json

import pytest

from bot.audit.request import Request
from bot.audit.run import audit_address
from bot.errors import Trouble
from tests.live import nomicbot
from tests.play import CASES, page

RULES = CASES / "camp-rules.wiki"


def test_an_audit_of_a_real_history(mediawiki, tmp_path):
    text = page("camp.wiki").replace("Ann", "Alice").replace("Cy", "Carol")
    mediawiki.edit("Audited Camp", text, "Admin")
    mediawiki.edit("Audited Rules", page("camp-rules.wiki"), "Admin")
    revisions = []
    for user, old, new in [
        ("Alice", "10 || 0 || 1 || Forest", "10 || 0 || 20 || Cave"),
        ("Alice", "0 || 20 || Cave", "0 || 40 || Cave"),
        ("Bob", "Bob || 0 || 0", "Bob || 40 || 1"),
        ("Admin", "Bob || 40 || 1", "Bob || 10 || 1"),
        ("Carol", "Carol || 25", "Carol || 9999"),
        ("Carol", "Carol || 9999", "Carol || 24"),
        ("Carol", "24 || 0", "30 || 1"),
    ]:
        revisions.append(mediawiki.edit("Audited Camp", text := text.replace(old, new), user, "my turn"))
    with mediawiki.settings("$wgGroupPermissions['sysop']['deleterevision'] = true;"):
        mediawiki.act("Admin", "revisiondelete", type="revision", ids=revisions[4], hide="content|user|comment")
    address = f"{mediawiki.url}/index.php?title=Audited_Camp"

    printed = nomicbot("audit", address, "--rules", RULES, "--json", "--html", "audit.html", folder=tmp_path)
    edits = json.loads(printed.stdout)["edits"]
    assert [(edit["revision"], edit["user"], edit["verdict"], edit["moves"]) for edit in edits] == [
        (revisions[0], "Alice", "legal", ["I travel to Cave", "I pray"]),
        (revisions[1], "Alice", "illegal", ["I pray"]),
        (revisions[2], "Bob", "unexplained", []),
        (revisions[3], "Admin", "unchecked", []),
        (revisions[4], "", "unchecked", []),
        (revisions[5], "Carol", "unchecked", []),
        (revisions[6], "Carol", "legal", ["I work"]),
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["audit.html"]
    assert f'href="{edits[1]["url"]}"' in (tmp_path / "audit.html").read_text()

    printed = nomicbot("audit", address, "--rules-page", "Audited Rules", "--since", "2001-01-01")
    assert printed.returncode == 0
    assert "Audited Rules" in printed.stdout
    assert f"The wiki hides revision {revisions[4]}" in printed.stdout
    for words in (f"index.php?diff={revisions[2]}", "DICE10 gives 10 at most", "explain 2 of the 4 edits checked"):
        assert words in printed.stdout

    printed = nomicbot("audit", f"{mediawiki.url}/index.php?title=Audited_Cmap")
    assert (printed.returncode, printed.stdout) == (1, "")
    assert 'has no page "Audited Cmap". Did you mean Audited Camp?' in printed.stderr


def test_an_address_that_leads_to_no_tracker_is_said_to(mediawiki):
    def audited(path):
        return audit_address(f"{mediawiki.url}/{path}", Request(), lambda task, done, total: None)

    mediawiki.edit("Old Ovens", page("camp.wiki"), "Admin")
    mediawiki.edit("Ovens Å", page("camp.wiki"), "Admin")
    mediawiki.edit("Ovens", "#REDIRECT [[Ovens Å]]", "Admin")
    mediawiki.act("Admin", "delete", title="Old Ovens")
    assert audited("index.php?title=Ovens").tracker == "Ovens Å"
    assert audited("index.php?title=Ovens_%C3%85&action=history").headline == "There are no edits to check."
    for path, cause in [
        ("index.php?title=Old_Ovens", 'no page "Old Ovens"'),
        ("index.php?title=Talk:Ovens", 'no page "Talk:Ovens"'),
        ("index.php?title=Special:Version", "names no tracker"),
        ("index.php?title=%3C%3E", "names no tracker"),
        ("api.php", "names no tracker"),
    ]:
        with pytest.raises(Trouble, match=cause):
            audited(path)
