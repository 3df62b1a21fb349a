"""Estimators, and the saved model that scores raw text."""
