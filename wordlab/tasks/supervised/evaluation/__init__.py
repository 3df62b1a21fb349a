"""Scores, audits and error analysis of a trained study."""
