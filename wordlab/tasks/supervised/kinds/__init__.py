"""The kinds of model that a candidate can name."""
