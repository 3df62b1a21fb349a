"""docs/results.md: the results of a run as a page of the manual."""
