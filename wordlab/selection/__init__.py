"""Splits, search, training and learning curves."""
