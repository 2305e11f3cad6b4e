"""Reading handwriting: a page to lines, lines to readings, and readings to text."""
