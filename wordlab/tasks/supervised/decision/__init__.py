"""Decision rules: thresholds that keep a promised accuracy, precision or recall on new rows."""
