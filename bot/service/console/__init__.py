"""What the console's pages show. Each function reads a game as of its last poll, and none changes it."""
