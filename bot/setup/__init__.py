"""Getting started: `init` writes a config, and `doctor` checks it against the real sites."""
