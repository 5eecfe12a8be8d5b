"""The poll: a game that is being brought up to date, and the only thing that writes its ledger."""
