"""Everything that is rendered: for a terminal, a spreadsheet, a program or a browser."""
