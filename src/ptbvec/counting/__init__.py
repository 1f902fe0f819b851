"""A spool to counts: choose the words, lay the windows, count each row, and add the parts up."""
