"""Errors in the grammar and words of learners of Chinese."""
