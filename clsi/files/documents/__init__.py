"""Files of running text: plain text, Word, PDF and web pages."""
