"""The second reader: a language model on a server of the user's, and the checks on what it says."""

READER = "reader"  # the `source` of its edits
