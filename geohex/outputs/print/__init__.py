"""Finished maps as PNG, SVG and PDF, drawn from the styles in `geohex.outputs.style`."""
