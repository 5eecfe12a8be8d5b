"""A sample game for each pack, which `demo` plays and the playground starts from."""
