"""The scikit-learn estimators, and the default study for a table, which `wordlab add` also writes."""
