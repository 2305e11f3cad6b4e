"""The scorer that users fit, save and load, over every method."""
