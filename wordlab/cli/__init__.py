"""The wordlab command."""
