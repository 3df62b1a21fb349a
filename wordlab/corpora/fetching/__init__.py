"""Getting files: from upstream, a mirror, a sample folder or the package index."""
