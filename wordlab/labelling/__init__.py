"""Labelling a corpus: which rows to ask for, the answers given, and how good a model they make."""
