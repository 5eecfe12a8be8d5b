"""Getting started: `init` writes a config, `doctor` checks it against the sites, and `rules new` writes a pack."""
