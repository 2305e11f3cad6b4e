"""Normalising, sentences and characters. Nothing here opens a file."""
