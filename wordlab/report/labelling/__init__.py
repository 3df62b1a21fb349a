"""The report's section on the progress of labelling."""
