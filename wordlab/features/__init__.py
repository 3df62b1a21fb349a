"""Tokenising, counting and weighting."""
