"""The bot's own memory: one SQLite file for one tracker."""
