"""The public function that makes the inside of a hex, as an atlas of its own."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geohex.api.atlas import Atlas, AtlasOrPath, open, value_of
from geohex.api.calls import published
from geohex.api.parents import with_parent
from geohex.closeup import zoom as subhexes
from geohex.model.input_files import InputFile
from geohex.play.lookup import find_place
from geohex.store.draft import Draft


def _zoom(atlas: AtlasOrPath, where: str, **options: Any) -> Atlas:
    value = value_of(parent := open(atlas))
    made = subhexes.zoom(value, where, **options)
    options.pop("progress", None)
    if dem := options.get("dem"):
        files = map(str, [dem] if isinstance(dem, str | os.PathLike) else dem)
        options["dem"] = [str(InputFile.parse(x).relative_to(Path.cwd())) for x in files]
    hex_id = value["hexes"]["hex_id"].iloc[find_place(value, where).row]
    return Atlas(Draft(with_parent(made, parent, where=hex_id, options=options)))


zoom: Callable[..., Atlas] = published(_zoom, subhexes.zoom, Atlas)
