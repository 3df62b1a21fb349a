"""Fetching, and one reader per source. Every reader yields the same table."""
