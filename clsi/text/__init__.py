"""Users' files in and out, and the normalised text that the decoder reads."""
