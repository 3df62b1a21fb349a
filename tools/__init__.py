"""What the Makefile runs. These belong to the checkout, and are not installed."""
