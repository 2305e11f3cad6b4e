"""What is served over HTTP: the marking pages, and the scoring service."""
