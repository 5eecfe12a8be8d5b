"""What a user can ask of the bot. The command line and the browser only call these."""
