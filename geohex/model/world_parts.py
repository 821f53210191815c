"""The parts of the Earth that have their own animals and plants. Model-labelled and approximate."""

import numpy as np

from geohex.core.units import Bools, Floats

# West, south, east and north. A later box overrules an earlier one.
_BOXES = (
    ("far_isles", (-180, -90, 180, 90)),
    ("north_america", (-169, 24, -50, 84)),
    ("middle_america", (-112, 7, -77, 24)),
    ("south_america", (-82, -56, -34, 7)),
    ("south_america", (-77, 7, -50, 12)),
    ("caribbean", (-85, 17.5, -59, 23.5)),
    ("caribbean", (-79.5, 23, -72, 27.5)),
    ("caribbean", (-71, 12, -59, 18)),
    ("africa", (-18, -35, 52, 17)),
    ("madagascar", (43, -26, 51, -11.5)),
    ("europe", (-11, 36, 60, 82)),
    ("near_east", (-18, 17, 60, 36)),
    ("near_east", (-1, 36, 11.5, 37.5)),
    ("near_east", (26.5, 36, 60, 41.5)),
    ("near_east", (43, 12.3, 60, 17)),
    ("near_east", (60, 24, 68, 38)),
    ("europe", (14, 34.5, 26.5, 36.5)),
    ("north_asia", (60, 38, 180, 82)),
    ("north_asia", (47, 41.5, 60, 51)),
    ("north_asia", (-180, 62, -169, 72)),
    ("north_asia", (68, 28, 102, 38)),
    ("south_asia", (68, 5, 92, 28.3)),
    ("south_asia", (68, 28, 81, 31)),
    ("south_asia", (68, 31, 77.5, 35)),
    ("southeast_asia", (92, -11, 128, 28.3)),
    ("east_asia", (102, 22, 131, 42)),
    ("east_asia", (118, 42, 135, 48)),
    ("japan", (129.6, 30, 143, 41.6)),
    ("japan", (139.3, 41.3, 146, 45.6)),
    ("japan", (126, 24, 131, 33)),
    ("new_guinea", (128, -10.7, 163, 1)),
    ("australia", (112, -44, 154, -10.7)),
    ("new_zealand", (166, -48, 179, -34)),
    ("north_atlantic", (-57, 60, -11, 84)),
    ("north_atlantic", (-73, 75.5, -57, 82)),
    ("north_atlantic", (-25, 61, -6, 67)),
    ("antarctic", (-180, -90, 180, -57)),
)
PARTS = tuple(dict(_BOXES))
_ASIA = ("near_east", "north_asia", "south_asia", "east_asia", "southeast_asia")
_AMERICAS = ("north_america", "middle_america", "south_america")
_GROUPS = {
    "eurasia": ("europe", *_ASIA),
    "americas": _AMERICAS,
    "mainland": ("europe", "africa", *_ASIA, *_AMERICAS),
}
# These lie over the parts.
_WITHIN = {
    "britain": ((-11, 49.9, 1.5, 61), (1.5, 51.2, 2, 53)),
    "brackish": (
        (10, 53.5, 31, 60),
        (16.5, 60, 26, 66),
        (27.4, 40.9, 42, 47.5),
        (46, 36, 62, 47.5),
    ),
    # The Mediterranean, Black, Caspian and Baltic seas, less the gulfs of Venice and Gabès.
    "tideless": (
        (-5.3, 34.5, 0, 41),
        (0, 35, 12, 44.6),
        (12, 30.2, 36.5, 44.6),
        (27.4, 40.9, 42, 47.5),
        (46, 36, 62, 47.5),
        (9.6, 53.8, 31, 60),
        (16.5, 60, 26, 66),
    ),
}
# The mean of the coldest month, in the lands of another world that have each continent's life.
_WINTERS_C = {
    "north_asia": (-np.inf, -6),
    "north_america": (-np.inf, 10),
    "europe": (-np.inf, 13),
    "east_asia": (-10, 13),
    "near_east": (0, np.inf),
    **dict.fromkeys(
        ("africa", "south_asia", "southeast_asia", "middle_america", "south_america"), (13, np.inf)
    ),
}
WORLD_TAGS = (*PARTS, *_GROUPS, *_WITHIN, "livestock")


def parts_at(lon: Floats, lat: Floats) -> dict[str, Bools]:
    """Return a mask for each part of the Earth, and each group of parts."""

    def inside(west: float, south: float, east: float, north: float) -> Bools:
        return (west <= lon) & (lon <= east) & (south <= lat) & (lat <= north)

    part = np.zeros(len(lon), np.intp)
    for name, box in _BOXES:
        part[inside(*box)] = PARTS.index(name)
    masks = {name: part == number for number, name in enumerate(PARTS)}
    masks |= {name: np.any([masks[p] for p in parts], axis=0) for name, parts in _GROUPS.items()}
    return masks | {
        name: np.any([inside(*b) for b in boxes], axis=0) for name, boxes in _WITHIN.items()
    }


def parts_off_earth(coldest_c: Floats, is_arid: Bools) -> dict[str, Bools]:
    """Return the masks of another world. A hex is like each continent that has its winters, and no island."""
    masks = {name: np.full(len(is_arid), name in _GROUPS) for name in (*PARTS, *_GROUPS, *_WITHIN)}
    for part, (least_c, most_c) in _WINTERS_C.items():
        masks[part] = (least_c <= coldest_c) & (coldest_c < most_c)
    masks["near_east"] &= is_arid
    return masks
