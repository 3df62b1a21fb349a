"""A file of new rows goes in and answers come out: the work of `wordlab predict` and `wordlab score`."""
