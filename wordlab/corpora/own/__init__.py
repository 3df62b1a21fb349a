"""Reads the user's own files.

`opening.open_table` opens a file of any form, and gives its rows in batches of columns. `corpus.build` makes the corpus
table of them: it reads the file once, and then resolves labels and numbers over their distinct values.
"""
