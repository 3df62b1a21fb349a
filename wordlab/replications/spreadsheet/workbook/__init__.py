"""A naive Bayes model as a workbook whose formulas do the arithmetic."""
