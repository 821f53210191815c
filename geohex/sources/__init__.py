"""Extract: the bundled Earth, the user's files, and other worlds."""
