"""What DVC needs from wordlab: fingerprints, the record of a run, and guards against losing or leaking a file."""
