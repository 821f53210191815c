"""Finding by name what is on the map, and the ruins and hideouts that are only rolled."""

import re

import numpy as np

from geohex.core.names import fold, fold_all
from geohex.errors import GeohexError
from geohex.model.atlas import Atlas
from geohex.model.lookup import Found, also_in, find_hex
from geohex.play.arrival import sites
from geohex.play.arrival.setting import setting_of
from geohex.play.campaign.saved_parties import find_party
from geohex.play.session import Session

_TITLE = re.compile("^(ruins?|old camp) of ")


def find_place(atlas: Atlas, text: str) -> Found:
    """As `find_hex`. Of several ruins or bands with the name, take the nearest to the party."""
    try:
        return find_hex(atlas, text)
    except GeohexError:
        if found := _rolled(Session.of(atlas), _TITLE.sub("", fold(text))):
            return found
        raise


def _rolled(session: Session, wanted: str) -> Found | None:
    setting, kind = session.once(setting_of), "hideout" if wanted.endswith(" band") else "ruin"
    if kind == "ruin":
        rows = np.flatnonzero(setting.has_ruin).tolist()
        names = [sites.ruin_name(setting, row) for row in rows]
    else:
        rows = np.flatnonzero(setting.has_hideout).tolist()
        names = [sites.band_name(setting, row) for row in rows]
    named = zip(rows, names, fold_all(names), strict=True)
    if not (same := [(row, name) for row, name, folded in named if folded == wanted]):
        return None
    if party := find_party(session, None):
        here = session.centres[session.row_of(party.hex_id)]
        same.sort(key=lambda site: -session.centres[site[0]] @ here)
    label, *others = (session.hexes[row]["label"] for row, _ in same)
    return Found(same[0][0], f"Took {same[0][1]} ({kind}), in hex {label}.{also_in(others)}")
