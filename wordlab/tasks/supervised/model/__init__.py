"""The trained model: its members, their blend, its explanations and its files."""
