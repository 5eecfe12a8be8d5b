"""The config file, and the packs that it names."""
