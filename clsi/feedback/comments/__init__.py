"""The comment (评语) that a teacher signs."""
