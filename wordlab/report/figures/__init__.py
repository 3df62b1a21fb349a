"""A figure for each table that deserves one, in one shared style."""
