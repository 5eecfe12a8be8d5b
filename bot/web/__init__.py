"""What the bot shows in a browser."""
