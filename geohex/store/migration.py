"""Reading an atlas of an earlier format as one of today's. The file changes only when it is written.

Each format adds layers and columns, which an older atlas has empty. All that knows of an older
format is here, but for the rules of format 1, in `superseded_rules.py`.
"""

from dataclasses import fields, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from geohex.core.units import M_PER_FT
from geohex.model.atlas import Atlas
from geohex.model.climate import Climate, modelled_climate, month_lists
from geohex.model.layers import Layers, Query
from geohex.model.record import Record, replaced_by
from geohex.model.rules import Rules, load_rules
from geohex.model.schema import LAYERS
from geohex.model.terms import MONTHS, SEASONS
from geohex.store.superseded_rules import without_superseded

_MADE_IN_FORMAT_1 = {
    "hexes": "hex_id label h3 lon lat surface land_fraction elev_ft elev_min_ft elev_max_ft "
    "topography flows_to drained_km2 basin river_points river_class river_name is_wadi "
    "drop_ft rapids navigation water_features shore shore_height_ft coast_access harbour "
    "vegetation vegetation_type farmed_fraction has_road is_crossroads is_bridge is_pass "
    "ctv_distance ctv_name ctv_hexes ac_chance ac_max ac_count habitation parent_id "
    "source",
    "fringes": "hex_id surface vegetation elev_ft",
    "rivers": "hex_id name points width_yd depth_ft navigation is_wadi source",
    "rapids": "hex_id drop_ft rapids passes points",
    "lakes": "name level_ft is_seasonal",
    "coast": "hex_id shore coast_access harbour",
    "settlements": "hex_id name population kind population_today serfs elite children structure",
    "roads": "from_hex to_hex miles",
    "sites": "hex_id kind name size form rumour population is_secret",
    "resources": "hex_id city city_hex_id kind population",
    "qhexes": "qhex_id hex_id level ground vegetation holds person_density beast_density",
    "borders": "hex_id neighbour_id can_walk can_sail has_road miles climb_ft river_points "
    "river_name",
}
_MY_LAYERS_SINCE = {
    1: {
        "my_roads": "remove",
        "my_hexes": "note revealed pinned elev_ft rapids coast_access harbour vegetation",
        "my_places": "name population kind remove",
        "my_resources": "state",
        "my_routes": "route day date miles",
        "my_fords": "hex_id neighbour_id river crossing",
        "my_party": "hex_id from_hex to_hex seed from_name to_name date by pace people load "
        "pack_animals evasive carpenter navigator directions map day_of_year day fatigue "
        "steps_done qhexes_owed",
    },
    2: {
        "my_hex_areas": "elev_ft rapids coast_access harbour vegetation",
        "my_realms": "name capital overlord",
        "my_places": "subkind text is_secret",
        "my_party": "name year prefer thinks_hex food water fodder money hungry_days thirsty_days "
        "unfed_days plan",
        "my_log": "party day date hex_id text details",
    },
}
"""The `my_` layers and columns that each released format brought."""
_USUAL_INLAND_KM = 300
_RUGGED_SPANS_FT = (1_900, 850)
"""The range of heights in a 20-mile hex from which it is mountainous, and hilly."""


def migrated_record(stored: dict[str, Any], format_version: int) -> Record:
    """Return a stored record with all that its format left unsaid."""
    if format_version < 3:
        grid = dict(stored["grid"])
        zoom, replaced = grid.pop("zoom", 0), replaced_by(stored["inputs"])
        stored = stored | {"grid": grid, "zoom": zoom, "replaced": replaced}
        stored["road_steps"] = {"drawn": stored.get("drawn_steps", [])}
    if not stored.get("made"):
        stored["made"] = {name: columns.split() for name, columns in _MADE_IN_FORMAT_1.items()}
    if format_version < 3 and "cultures" not in stored["rules"]:
        stored["rules"] = without_superseded(stored["rules"])
    if format_version < 3 and stored["rules"].get("realms", {}).get("coins") == "silver pennies":
        del stored["rules"]["realms"]["coins"]  # It was the default, and so not the owner's choice.
    if format_version < 3:  # A campaign keeps the peoples and creatures that it began with.
        stored["rules"].setdefault("settlement", {}).setdefault("peoples", "earth")
        stored["rules"].setdefault("wilds", {}).setdefault("creatures", "fantasy")
    if format_version < 3 and not stored.get("region_names"):
        is_of_a_box = stored["title"].startswith(("The lands of ", "The World", "The wilds"))
        stored["region_names"] = ["" if is_of_a_box else stored["title"]]
    return Record(**{f.name: stored[f.name] for f in fields(Record) if f.name in stored})


def my_columns(layer: str, format_version: int) -> list[str]:
    """Return our columns of a `my_` layer in a format. There are none if it lacked the layer."""
    if format_version not in _MY_LAYERS_SINCE:
        return list(LAYERS[layer].columns)
    formats = [layers for number, layers in _MY_LAYERS_SINCE.items() if number <= format_version]
    return " ".join(layers.get(layer, "") for layers in formats).split()


def with_estimates(atlas: Atlas) -> Atlas:
    """Return an atlas that play and maps can rely on. Format 1 has no climate and no ruggedness."""
    if "climate" in atlas.layers:
        return atlas

    @cache
    def tables() -> dict[str, pd.DataFrame]:
        hexes = atlas["hexes"]
        lat, feet = (hexes[name].to_numpy(float, na_value=0) for name in ("lat", "elev_ft"))
        climate = modelled_climate(lat, np.full(len(lat), _USUAL_INLAND_KM)).raised(feet * M_PER_FT)
        estimates = {"temp_coldest_c": climate.coldest_c, "temp_warmest_c": climate.warmest_c}
        estimates |= _seasons(hexes, climate, load_rules(atlas.record.rules))
        estimates |= _ruggedness(hexes, atlas.record)
        return {"hexes": hexes.assign(**estimates), "climate": _climate_table(hexes, climate)}

    def read(name: str, query: Query) -> pd.DataFrame:
        if name in ("hexes", "climate"):
            return query.of(tables()[name])
        return atlas.layers.select(name, query)

    return replace(atlas, layers=Layers(unread=[*atlas.layers, "climate"], read=read))


def without_estimates(atlas: Atlas) -> Atlas:
    """Return an atlas as data, with nothing that `with_estimates` made up."""
    if "climate" in atlas.record.made:
        return atlas
    hexes = atlas["hexes"]
    blanks = dict.fromkeys(LAYERS["hexes"].columns.keys() - {*atlas.record.made["hexes"]})
    layers = atlas.layers | {"hexes": hexes.assign(**blanks)}
    layers.pop("climate", None)
    return replace(atlas, layers=layers)


def _climate_table(hexes: pd.DataFrame, climate: Climate) -> pd.DataFrame:
    names = [f"{month}_{unit}" for unit in ("c", "mm") for month in MONTHS]
    table = pd.DataFrame(np.hstack([climate.temp_c, climate.rain_mm]), columns=names)
    return table.assign(hex_id=hexes["hex_id"])


def _seasons(hexes: pd.DataFrame, climate: Climate, rules: Rules) -> dict[str, Any]:
    """Return the lists of months. Rivers rise and fall as the rules have it for their zone."""
    lat, is_sea = hexes["lat"].to_numpy(float), (hexes["surface"] == "sea").to_numpy(bool)
    ice_c = np.where(is_sea, rules.climate.pack_ice_c, rules.climate.fresh_ice_c)[:, None]
    months = {
        "frozen": climate.temp_c <= ice_c,
        "growing": climate.temp_c >= rules.climate.growing_c,
    }
    is_tropical = abs(lat) < rules.tags.tropical_latitude
    for name in ("high_water", "low_water"):
        by_zone = [SEASONS.index(getattr(rules.tags, name)[x]) for x in ("tropical", "other")]
        first = 3 * np.where(is_tropical, *by_zone) + 2 + 6 * (lat < 0)
        months[name] = (np.arange(12) - first[:, None]) % 12 < 3
    return {f"{name}_months": month_lists(held) for name, held in months.items()}


def _ruggedness(hexes: pd.DataFrame, record: Record) -> dict[str, Any]:
    """Judge by the topography, and by the range of heights."""
    labels = hexes["topography"].fillna("").str
    fits = [labels.contains(words).to_numpy(bool) for words in ("mountains", "hills|highlands")]
    if not record.is_close_up:
        span_ft = (hexes["elev_max_ft"] - hexes["elev_min_ft"]).to_numpy(float, na_value=0)
        limits_ft = np.multiply(_RUGGED_SPANS_FT, (record.hex_miles / 20) ** 0.5)
        fits = [fit | (span_ft >= limit) for fit, limit in zip(fits, limits_ft, strict=True)]
    return {"ruggedness": np.select(fits, ["mountainous", "hilly"], "flat")}
