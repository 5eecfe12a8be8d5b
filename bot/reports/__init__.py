"""A game in words and data: notices, explanations, the status and vote counts."""
