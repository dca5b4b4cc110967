"""The command that the Galaxy wrappers run, which speaks of forms and datasets instead of options and paths."""
