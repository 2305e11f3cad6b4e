"""The model that users fit, save and load, over every method."""
