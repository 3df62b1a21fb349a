"""A trained model, and how it is loaded, saved, asked for predictions and explained."""
