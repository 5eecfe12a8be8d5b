"""Text in, values out: no I/O and no game. Private to nomicbot."""
