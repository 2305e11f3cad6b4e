"""The numbers that are read off an essay and its decoded path."""
