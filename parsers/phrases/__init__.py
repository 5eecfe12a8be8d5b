"""Finding the phrases of moves in an author's words."""
