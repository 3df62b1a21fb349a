"""The kinds of target, one table of metrics, and their intervals and paired tests."""
