"""Comparing two or more runs of a project."""
