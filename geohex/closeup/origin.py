"""What a close-up keeps of its atlas, so that each place in it has the people that it has there."""

from collections.abc import Collection
from typing import Any

from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.play.campaign.saved_parties import party_date
from geohex.play.rows import plain_rows
from geohex.play.session import Session


def origin_of(atlas: Atlas, hex_ids: Collection[str]) -> dict[str, Any]:
    """Return `Record.origin` for a close-up that reaches into these hexes."""
    rows = {x: plain_rows(select(atlas, x, hex_ids=hex_ids), x) for x in ("hexes", "settlements")}
    realms = {row["realm"] for row in rows["hexes"]} - {None}
    rows["realms"] = plain_rows(select(atlas, "realms", among=("name", realms)), "realms")
    deeds = atlas["my_deeds"]
    is_near = deeds["hex_id"].isna() | deeds["hex_id"].isin(hex_ids)
    rows["my_deeds"] = plain_rows(deeds[is_near], "my_deeds")
    today = party_date(Session.of(atlas))
    return atlas.record.origin or {"grid": atlas.record.grid, "date": today, **rows}
