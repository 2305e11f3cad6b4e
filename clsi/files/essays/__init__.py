"""Essays and their marks, gathered from documents and tables."""
