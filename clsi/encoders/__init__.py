"""Pretrained models, and the cache of what they made of each text."""
