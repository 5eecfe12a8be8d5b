"""The look, the templates and the guards that the playground and the console have in common."""
