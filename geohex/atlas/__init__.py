"""The atlas: what a build makes, and all that play, print and export may read."""
