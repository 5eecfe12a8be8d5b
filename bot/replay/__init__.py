"""Case files: games in a dozen lines, played through the real cycle."""
