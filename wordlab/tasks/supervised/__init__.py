"""Studies that learn classes, several labels or a number."""
