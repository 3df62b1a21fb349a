"""One module for each form of file. Each hands the parsing to a library, and returns a `Table`."""
