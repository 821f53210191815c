"""What the web atlas and the printable gazetteer share."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from geohex.model.atlas import Record
from geohex.outputs.print.furniture import credits_of, hex_width
from geohex.outputs.style import palette, vocabulary

FONT_STACK = ", ".join([*(f"'{name}'" for name in vocabulary.FONTS), "serif"])


def data_url(picture: Image.Image, kind: str, **options: Any) -> str:
    picture.save(file := BytesIO(), kind, **options)
    return f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"


def fill_template(name: str, record: Record, **values: Any) -> str:
    """Return a page from `templates`, with every value escaped for HTML."""
    pages = Environment(
        loader=PackageLoader("geohex.outputs.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return pages.get_template(name).render(
        title=record.title,
        credits=credits_of(record),
        hex_width=hex_width(record),
        palette=palette,
        fonts=FONT_STACK,
        **values,
    )
