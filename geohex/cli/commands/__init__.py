"""One module for each command. Import heavy libraries inside the command, not at the top."""
