"""The layers as standard files, for analysis."""
