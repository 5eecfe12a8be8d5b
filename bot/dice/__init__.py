"""Dice that anyone can check: a chain of daily keys, a public log, and its verifier."""
