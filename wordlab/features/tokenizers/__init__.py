"""What a token is, in plain Python. The compiled path derives its tables from these rules."""
