"""The blog and the wiki, each behind one protocol."""
