"""Metrics, intervals, audits and published claims."""
