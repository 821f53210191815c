"""Finding a place of a close-up in the atlas that it was made from, whose dice roll its people."""

from dataclasses import replace

import pandas as pd

from geohex.model.frames import frame
from geohex.model.layers import Layers
from geohex.model.schema import LAYERS
from geohex.play.arrival.setting import Setting, setting_of
from geohex.play.rows import Facts
from geohex.play.session import Session


def at_home(
    setting: Setting, places: list[Facts], row: int, number: int
) -> tuple[Setting, list[Facts], int, int]:
    """Return the setting, the hex's places, its row and the place's number there, as in the atlas."""
    if setting.session.atlas.record.origin:
        atlas = setting.session.once(_atlas)
        for home in range(len(atlas.hexes)):
            for n, place in enumerate(held := atlas.held("settlements", home)):
                if all(place[fact] == places[number][fact] for fact in ("name", "population")):
                    return atlas.once(setting_of), held, home, n
    return setting, places, row, number


def _atlas(session: Session) -> Session:
    origin = session.atlas.record.origin
    tables = {
        name: frame(
            name, pd.DataFrame(origin.get(name, []), columns=[*LAYERS[name].columns]), None, ""
        )
        for name in ("hexes", "settlements", "realms", "my_deeds")
    }
    record = replace(session.atlas.record, grid=origin["grid"], zoom=0, origin={})
    return replace(session, atlas=replace(session.atlas, layers=Layers(tables), record=record))
