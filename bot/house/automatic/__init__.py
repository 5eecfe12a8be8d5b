"""House rules that run by themselves: the rows of a table with a When column."""
