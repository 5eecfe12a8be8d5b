"""How the tables and single values of a tracker are laid out. Use them through `parsers.tracker`."""
