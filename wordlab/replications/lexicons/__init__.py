"""Sentiment from word lists, scored beside the trained models."""
