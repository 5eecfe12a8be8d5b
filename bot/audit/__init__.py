"""Checking the past of a tracker, with no account, config, ledger or blog."""
