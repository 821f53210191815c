"""The atlas in a browser."""
