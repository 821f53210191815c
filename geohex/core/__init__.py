"""Units, arrays, dice, names, progress, and reading and writing files. No geography."""
