"""From the timeline to the ledger and the tracker: moves, timers, hand edits and commands."""
