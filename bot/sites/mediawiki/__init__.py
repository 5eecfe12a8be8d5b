"""A MediaWiki."""
