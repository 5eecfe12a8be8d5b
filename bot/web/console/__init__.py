"""The console: a site for the live game."""
