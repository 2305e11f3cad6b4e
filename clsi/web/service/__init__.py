"""`clsi serve`: the commands' scores and edits, for other programs."""
