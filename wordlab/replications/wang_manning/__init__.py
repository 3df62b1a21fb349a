"""Wang and Manning's table of baselines (2012)."""
