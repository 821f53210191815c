"""What the web atlas, the app and the printable gazetteer share."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from PIL import Image

from geohex.model.record import Record
from geohex.outputs.cartography.captions import credits_of
from geohex.outputs.cartography.style import FONTS, palette

MAP_FOLDER = Path(__file__).parent / "map"
FONT_STACK = ", ".join([*(f"'{name}'" for name in FONTS), "serif"])


def data_url(picture: Image.Image, kind: str, **options: Any) -> str:
    picture.save(file := BytesIO(), kind, **options)
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


def _template(name: str) -> Template:
    pages = Environment(
        loader=PackageLoader("geohex.outputs.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.globals.update(palette=palette, fonts=FONT_STACK)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return pages.get_template(name)


def map_css() -> str:
    """Return the map's style sheet, in the palette's colours."""
    return _template("theme.css").render() + (MAP_FOLDER / "map.css").read_text(encoding="utf-8")


def fill_template(name: str, record: Record, **values: Any) -> str:
    """Return a page from `templates`, with every value escaped for HTML."""
    common = {"title": record.title, "credits": credits_of(record)}
    return _template(name).render(**common, **values)
