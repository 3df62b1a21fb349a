"""Scores and descriptions of topics and clusters."""
