"""Case files: games in a dozen lines, played through real polls."""
