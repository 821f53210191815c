"""The version, where every layer of the package can read it."""

__version__ = "0.3.0"
