"""Transform: each stage turns arrays and rules into new arrays, and touches no file."""
