"""A WordPress blog."""
