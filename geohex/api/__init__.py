"""The public functions, and the public `Atlas`. The front doors are thin covers over these."""
