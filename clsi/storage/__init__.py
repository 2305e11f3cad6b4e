"""Files that clsi writes: atomic replacement, the model and LM container, and the cache."""
