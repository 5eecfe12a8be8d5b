"""From the ledger to the sites: notices, the status page and the dice log."""
