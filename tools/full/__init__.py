"""`make full`: runs the built-in studies on their real corpora, in the project runs/full."""
