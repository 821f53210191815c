"""Write docs/layers.md from the table in geohex/model/schema.py."""

from pathlib import Path

from geohex.model.layer_types import Column, Layer
from geohex.model.schema import LAYERS

PAGE = Path(__file__).parents[1] / "docs" / "layers.md"
_OPENING = """\
# Layers and columns

<!-- Written by pipelines/write_layer_docs.py. Change geohex/model/schema.py, not this page. -->

A value that does not apply is NULL, and a list is joined with commas. [rules.md](rules.md) explains the
terms. A build writes its layers anew and keeps the `my_` ones. There is also `relief`, a raster of
shaded relief. "Players" marks what a map for the players may show.
"""


def _row(name: str, column: Column, layer: Layer) -> str:
    choices = ", ".join(f"`{choice}`" for choice in column.choices)
    meaning = ". ".join(filter(None, (column.heading, column.meaning, choices)))
    players = "yes" if layer.players_see and column.players_see else ""
    return f"| `{name}` | {column.kind} | {meaning} | {players} |\n"


def page() -> str:
    """Return the whole page."""
    text = _OPENING
    for name, layer in LAYERS.items():
        text += f"\n## `{name}`\n\n{layer.meaning}. {layer.geometry or 'No geometry'}.\n\n"
        text += "| Column | Type | Meaning | Players |\n|---|---|---|---|\n"
        text += "".join(_row(*item, layer) for item in layer.columns.items())
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
