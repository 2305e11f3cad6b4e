"""Tables: their formats, their columns, and what their cells mean."""
