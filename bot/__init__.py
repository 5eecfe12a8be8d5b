"""nomicbot. Only `bot.api` is for use from outside; every other module is private."""
