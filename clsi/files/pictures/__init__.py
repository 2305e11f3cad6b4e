"""Photographs and scans of paper, and the record of what was read from them."""
