"""A local web page on which to play a game against real polls."""
