"""Keeping from the players the name of a town that the game master has renamed, removed or hidden.

Such a name lives on in a province, a realm, a lake or the map's title.
"""

import pandas as pd
from geopandas import GeoDataFrame

from geohex.core.aliases import Aliases, disguised
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.realms import renamed_realms
from geohex.model.terms import CTV_KINDS
from geohex.sources.earth.gazetteer import towns_between

_NAMING = {
    "hexes": (
        "country",
        "province",
        "realm",
        "named_areas",
        "river_name",
        "road_name",
        "pass_name",
    ),
    "settlements": ("realm", "also_recorded"),
    "borders": ("river_name",),
    "crossings": ("name", "river_name"),
    **dict.fromkeys(("features", "lakes", "rivers", "roads"), ("name",)),
    "realms": ("name", "overlord"),
}
_OF_REALMS = ("realm", "overlord")


def aliases_of(atlas: Atlas, known: dict[str, GeoDataFrame]) -> Aliases:
    """Return the names that the players must not read. `known` are the layers that they may see."""
    places = atlas["settlements"]
    towns = known["settlements"][known["settlements"]["kind"].isin(CTV_KINDS)]
    now = dict(zip(towns["hex_id"], towns["name"], strict=True))
    aliases: Aliases = dict.fromkeys(places["name"][places["kind"].isin(CTV_KINDS)].dropna())
    shown = set(towns["name"].dropna())
    aliases = renamed_realms(atlas["realms"]) | aliases
    aliases |= {old: new if new in shown else None for _, old, new in atlas.record.renamed}
    # An atlas of an older version has not recorded its renamed towns.
    if atlas.record.is_earth and len(edits := located(atlas, "my_places")):
        from geohex.play.directory import hexes_at

        edits = edits[
            edits["kind"].isin(CTV_KINDS) | edits["kind"].isna() & edits["subkind"].isna()
        ]
        edited = set(hexes_at(atlas, edits["lon"], edits["lat"])) - {""}
        real = [town for town, _ in towns_between(edits["lat"].min() - 1, edits["lat"].max() + 1)]
        homes = hexes_at(atlas, [town.lon for town in real], [town.lat for town in real])
        largest = {at: town.name for town, at in zip(real[::-1], homes[::-1], strict=True)}
        aliases |= {largest[at]: now.get(at) for at in edited & largest.keys()}
    return {old: new for old, new in aliases.items() if old not in shown}


def with_aliases(layers: dict[str, GeoDataFrame], aliases: Aliases) -> dict[str, GeoDataFrame]:
    """Return the layers with the names changed. A realm whose name is hidden gets a number."""
    realms = pd.Index(layers["realms"]["name"] if "realms" in layers else [])
    changed = {}
    for name in _NAMING.keys() & layers.keys() if aliases else ():
        columns = {}
        for column in _NAMING[name]:
            texts = {x: disguised(x, aliases) for x in layers[name][column].dropna().unique()}
            if column in _OF_REALMS or name == "realms":
                numbers = dict(zip(texts, realms.get_indexer([*texts]) + 1, strict=True))
                texts = {x: new or f"Unnamed realm {numbers[x]}" for x, new in texts.items()}
            columns[column] = layers[name][column].map(texts).astype("string")
        changed[name] = layers[name].assign(**columns)
    if "features" in changed:
        changed["features"] = changed["features"].dropna(subset="name").reset_index(drop=True)
    return layers | changed
