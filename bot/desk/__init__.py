"""What the Emperor sees of a game, and the powers that they have over the bot."""
