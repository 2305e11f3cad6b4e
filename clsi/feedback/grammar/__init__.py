"""Errors of grammar: those of native pupils, and those of learners."""
