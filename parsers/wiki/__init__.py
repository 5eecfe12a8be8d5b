"""Wikitext: its visible text, sections, lists and tables."""
