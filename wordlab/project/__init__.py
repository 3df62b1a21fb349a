"""Creating and editing DVC projects."""
