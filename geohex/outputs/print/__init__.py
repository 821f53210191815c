"""Finished maps as PNG, SVG and PDF."""
