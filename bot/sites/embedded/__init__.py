"""A blog and a wiki that live in this process, for cases, the demo and the playground."""
