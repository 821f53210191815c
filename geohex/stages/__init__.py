"""The stages of a build. Each turns arrays and rules into new arrays, and touches no file."""
