"""What is true of a game now. Nothing here writes to the ledger or to a site."""
