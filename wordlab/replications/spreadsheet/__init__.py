"""The naive Bayes of the Data Smart workbook, and the export of a model as a workbook."""
