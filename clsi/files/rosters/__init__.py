"""A class's pupils, and whose essay is whose."""
