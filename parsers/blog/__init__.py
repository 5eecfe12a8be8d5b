"""A blog's pages, its posts and comments as values, and what an author really said in one."""
