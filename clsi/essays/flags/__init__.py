"""What sends an essay to a person."""
