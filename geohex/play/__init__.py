"""Help at the table. Everything here reads only the atlas."""
