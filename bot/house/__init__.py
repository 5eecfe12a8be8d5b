"""House rules: actions written as rows of a wiki table, checked against the tracker and compiled into a pack."""
