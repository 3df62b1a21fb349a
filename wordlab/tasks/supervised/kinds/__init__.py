"""Fits each kind of model that `wordlab.model.kinds` lists."""
