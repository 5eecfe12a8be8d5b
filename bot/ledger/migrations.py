"""From each released format of the ledger to the next. A migration uses no code that a later format may change."""

import json
import sqlite3
from collections.abc import Callable

ADDED_IN_FORMAT_2 = (
    """CREATE TABLE IF NOT EXISTS verdicts (
        revision INTEGER PRIMARY KEY, time REAL NOT NULL, verdict TEXT NOT NULL, data TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS verdicts_by_time ON verdicts (time)",
    "CREATE INDEX IF NOT EXISTS notices_by_time ON notices (time)",
    # A notice is written several times while it waits, and is looked for by these only afterwards.
    "DROP INDEX IF EXISTS notices_by_cause",
    "DROP INDEX IF EXISTS notices_by_post",
    "CREATE INDEX notices_by_cause ON notices (json_extract(data, '$.cause')) WHERE stage != 'waiting'",
    "CREATE INDEX notices_by_post ON notices (json_extract(data, '$.post')) WHERE stage != 'waiting'",
    "ALTER TABLE markers ADD COLUMN verdict TEXT NOT NULL DEFAULT ''",
    "CREATE TABLE IF NOT EXISTS fingerprints (digest TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID",
)

# By each of the bot's own tables in format 1, which cells in it are the bot's. `post_rows` are rows named by a post.
_OWN_CELLS = {
    "@open": "col IN ('', 'kind', 'deadline') AND row IN post_rows",
    "@standing": "col = '' AND row IN post_rows",
    "@idle": "col = 'cells'",
    "@game": "row = '' AND col = 'retired'",
    "@limit": "col LIKE '%.%' OR col LIKE 'house shared#%'",
    "@period": "row = ''",
    "@house done": "col LIKE 'house.%'",
}


def _to_format_2(database: sqlite3.Connection) -> None:
    for statement in ADDED_IN_FORMAT_2:
        database.execute(statement)
    _part_packs_tables_from_the_bots(database)
    _drop_variation_selectors(database)
    _note_unfinished_messages(database)


def _drop_variation_selectors(database: sqlite3.Connection) -> None:
    """Addresses are stored folded, and from format 2 an emoji is the same however it is drawn."""
    for column in ("tab", "row", "col"):
        for selector in "\ufe0e\ufe0f":
            statement = f"UPDATE OR REPLACE cells SET {column} = replace({column}, ?1, '') WHERE instr({column}, ?1)"
            database.execute(statement, (selector,))


def _part_packs_tables_from_the_bots(database: sqlite3.Connection) -> None:
    """In format 1, the hidden cells of a pack's table called Open or Standing were kept in the bot's own table."""
    for table, is_own in _OWN_CELLS.items():
        statement = f"""WITH post_rows AS (SELECT lower(id) FROM threads)
            UPDATE cells SET tab = '@' || tab WHERE tab = ? AND NOT ({is_own})"""
        database.execute(statement, (table,))
    for seq, data in database.execute("SELECT seq, data FROM entries").fetchall():
        entry = json.loads(data)
        ruling = entry["ruling"]
        addresses = [change["address"] for change in ruling["changes"]] + [cell[0] for cell in ruling["seen"]]
        # Rulings keep a table's spelling, and only the bot's own are all in lower case.
        misplaced = [each for each in addresses if each[0] not in _OWN_CELLS and each[0].lower() in _OWN_CELLS]
        for address in misplaced:
            address[0] = "@" + address[0]
        if misplaced:
            database.execute("UPDATE entries SET data = ? WHERE seq = ?", (json.dumps(entry), seq))


def _note_unfinished_messages(database: sqlite3.Connection) -> None:
    """Later releases find other moves in the same words. Keep each message's count, and where its open move begins."""
    begun = {item_id.rpartition("#")[0] for (item_id,) in database.execute("SELECT id FROM items WHERE due = 0")}
    counts = {}
    for seq, data in database.execute("SELECT seq, data FROM entries WHERE item IS NOT NULL ORDER BY seq").fetchall():
        entry = json.loads(data)
        item = entry["item"]
        is_open = entry["stage"] in ("saving", "disputed") or entry["ruling"]["verdict"] != "accepted"
        if entry["kind"] != "move" or not (is_open or item["key"] in begun):
            continue
        counts[item["key"]] = item["index"] + 1 + entry["followers"]
        item["offset"] = max(item["offset"], entry["end"] - len(entry["title"]))
        database.execute("UPDATE entries SET data = ? WHERE seq = ?", (json.dumps(entry), seq))
    database.execute("INSERT INTO facts VALUES ('moves counted in format 1', ?)", (json.dumps(counts),))


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_to_format_2]
