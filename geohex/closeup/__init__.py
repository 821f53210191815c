"""The inside of a hex (`zoom`), and of a town or a dungeon (`plan`)."""
