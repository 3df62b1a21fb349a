"""Cross-validating the candidates and choosing among them."""
