"""The report: every study on one page that needs no network and runs no script."""
