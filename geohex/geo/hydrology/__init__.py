"""River networks, and how one is found in a relief."""
