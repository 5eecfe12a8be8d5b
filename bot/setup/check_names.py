"""The doctor's checks that the names in the config, on the blog and on the wiki are of the same people."""

from bot.config.model import Config
from bot.setup.check_blog import BlogSeen
from bot.setup.checklist import Checklist
from bot.setup.template import assignment
from bot.sites.mediawiki.adapter import MediaWiki
from parsers.blog.messages import Author
from parsers.names import did_you_mean, fold, listed, nearest


def check_officers(out: Checklist, config: Config, seen: BlogSeen | None, wiki: MediaWiki | None) -> None:
    members = {each.id: each for each in [*seen.authors, *seen.roster] if each.id} if seen else {}
    for key, name in [("emperor", config.game.emperor), *(("admins", admin) for admin in config.game.admins)]:
        who = f"{'The Emperor' if key == 'emperor' else 'The admin'} {name}"
        named = [each for each in members.values() if fold(_player(config, each)) == fold(name)]
        named = [each for each in named if f"#{each.id}" in config.names] or named
        account = next(iter(named), None)
        if fold(name) == fold(config.blog.user) or (account and account.is_bot):
            out.fail(f"{who} has the bot's blog account, whose words never count.", "Give the bot its own account.")
        elif len(named) > 1:
            out.warn(
                f"{who} shares a name with another member: {listed([f'#{each.id}' for each in named])}.",
                f"Put the number of the right account under [names]: {assignment('#N', name)}",
            )
        elif account:
            out.ok(f"{who} is account #{account.id} on the blog.")
        elif seen:
            # Only a roster can prove that a name is wrong, and an admin may be idle.
            note = out.fail if seen.roster and key == "emperor" else out.warn
            where = "is not on the blog's roster" if seen.roster else "is not among the blog's authors"
            note(
                f"{who} {where}.{did_you_mean(name, [_player(config, each) for each in members.values()])}",
                f"See that `{key}` under [game] is spelt as on the blog.",
            )
        aliases = [alias for alias, player in config.names.items() if fold(player) == fold(name)]
        if wiki and not any(wiki.has_user(each) for each in [name, *aliases]):
            out.warn(
                f"{who} has no wiki account of that name, so their edits of the rules will wait for approval.",
                f"Put this under [names]: {assignment('Their wiki name', name)}",
            )


def check_players(out: Checklist, config: Config, seen: BlogSeen, rows: list[str]) -> None:
    """`rows` are the names in the players' table."""
    members = [_player(config, each) for each in seen.roster if not each.is_bot]
    taken = {fold(name) for name in [*members, config.game.emperor]}
    unclaimed = [row for row in rows if fold(row) not in taken]
    known = {fold(name) for name in [*rows, config.game.emperor]}
    rowless = [name for name in members if fold(name) not in known]
    if rowless:
        pairs = [assignment(name, row) for name in rowless if (row := nearest(name, unclaimed))]
        example = listed(pairs or [assignment(rowless[0], "Their row's name")], "\n")
        out.warn(
            f"On the roster, but with no row in the tracker, so unable to play: {listed(rowless)}.",
            f"Add their rows. Where a row is there under another name, put that under [names]:\n{example}",
        )
    elif members:
        out.ok("Every player on the roster has a row.")


def _player(config: Config, author: Author) -> str:
    mapped = {fold(name): player for name, player in config.names.items()}
    return mapped.get(f"#{author.id}") or mapped.get(fold(author.name), author.name)
