"""What a dynasty should have come to, from what its people did and can see. It imports nothing of the bot."""
