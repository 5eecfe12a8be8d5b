"""The pure referee: no I/O, no clock, and no dynasty's nouns."""
