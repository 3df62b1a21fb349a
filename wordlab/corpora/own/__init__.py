"""The user's own files: one reader, shared by `wordlab add`, the read stage and `wordlab predict`."""
