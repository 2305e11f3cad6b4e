"""Users' tables and documents, in and out."""
