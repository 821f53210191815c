"""What a hex holds, as data and in words."""
