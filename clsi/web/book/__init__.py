"""The markbook: one SQLite file with a teacher's classes, essays and marks. All SQL is here."""
