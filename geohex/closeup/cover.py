"""The vegetation of subhexes: the parent's, with twisted edges, tongues and patches."""

import numpy as np
import shapely

from geohex.closeup.parent import Parent
from geohex.core.dice import Dice
from geohex.core.noise import rough_noise
from geohex.core.units import EARTH_RADIUS_KM, Bools, Floats, Ints
from geohex.geo.grids.grid import Grid
from geohex.geo.shapes import points_at
from geohex.geo.sphere import LONLAT, project, to_lonlat, wrap_lon
from geohex.model.rules.model import CloseUpRules
from geohex.stages.land.vegetation import CODE
from geohex.twisty import dice as seeded_dice
from geohex.twisty import twist_edge, twist_tongue


def roll_vegetation(
    parent: Parent,
    grid: Grid,
    elev_ft: Floats,
    by_river: Bools,
    mountain_line_ft: float,
    rules: CloseUpRules,
    dice: Dice,
) -> Ints:
    """Return indexes into `VEGETATIONS`."""
    own = own_vegetation(parent)
    high, low, patch = np.array([[CODE[name] for name in rules.variants[kind]] for kind in CODE]).T
    vegetation = np.full(len(grid), own)
    points = points_at(grid.centres, grid.tiling.crs)
    for ground, code in _incursions(parent, own, dice):
        vegetation[shapely.contains(ground, points)] = code

    at = grid.centres * EARTH_RADIUS_KM / parent.tiling.hex_km * 5
    octaves = max(int(np.log2(parent.tiling.hex_km / grid.tiling.hex_km)) - 2, 1)
    chance = rough_noise(at, octaves, dice, f"patches {parent.tiling.hex_km:.6g}")
    known_ft = elev_ft[grid.inside & np.isfinite(elev_ft)]
    low_ft, high_ft = np.percentile(known_ft, [3, 97]) if len(known_ft) else (0, 0)
    height = (elev_ft - low_ft) / max(high_ft - low_ft, 1500) + 0.12 * chance
    is_steep = high_ft - low_ft > 1500
    may_patch = (chance > 0.5) & ((patch[vegetation] != CODE["bog"]) | (height < 0.3))
    is_low = (height < 0.2) & (is_steep | by_river)
    vegetation = np.select(
        [height > 0.95, is_low, may_patch],
        [high[vegetation], low[vegetation], patch[vegetation]],
        vegetation,
    )

    # In the mountains, height counts for more than the hex's commonest cover: woods, then rock.
    belt = (elev_ft + 400 * chance) / mountain_line_ft
    if is_steep and high_ft > 0.8 * mountain_line_ft:
        is_green = np.isin(
            vegetation,
            [
                CODE[n]
                for n in ("grassland", "deciduous_forest", "evergreen_forest", "high_mountains")
            ],
        )
        vegetation[is_green & (belt > 0.55) & (belt <= 0.95) & ~is_low & (chance > -0.1)] = CODE[
            "evergreen_forest"
        ]
        vegetation[is_green & (belt > 1.1)] = CODE["high_mountains"]
        vegetation[
            (vegetation == CODE["snowfield"]) & (belt < 1.4) & (own != CODE["snowfield"])
        ] = CODE["high_mountains"]
    if "marsh" in str(parent.hex["water_features"]):
        vegetation[by_river & (chance > -0.3)] = CODE[
            "bog" if abs(parent.hex["lat"]) > 45 else "swamp"
        ]
    return vegetation


def own_vegetation(parent: Parent) -> int:
    """Return the hex's vegetation or, on water, that of its capes and islets."""
    names = [parent.hex["vegetation"], *parent.own("fringes")["vegetation"], "grassland"]
    return next(CODE[name] for name in names if isinstance(name, str))


def _incursions(parent: Parent, own: int, dice: Dice) -> list[tuple[shapely.Geometry, int]]:
    """Return the ground that each different neighbour takes: a tongue, or its side of a twisted edge."""
    tiling, key = parent.tiling, np.array([parent.key])
    theirs = parent.near.set_index("key")["vegetation"].dropna()

    def on_plane(at: Floats) -> Floats:
        x, y = project(*to_lonlat(at), LONLAT, tiling.crs)
        return np.column_stack([wrap_lon(x, parent.hex["lon"]) if tiling.crs == LONLAT else x, y])

    corners, (centre,) = on_plane(tiling.corners(key)[0]), on_plane(tiling.centres(key))
    found = []
    for side, other in enumerate(tiling.neighbours(key)[0].tolist()):
        if other not in theirs.index or CODE[theirs[other]] == own:
            continue
        # Both hexes roll their shared edge with the same dice, from the same end.
        is_first = parent.key < other
        a, b = corners[[side, (side + 1) % 6]][:: 1 if is_first else -1]
        (beyond,) = on_plane(tiling.centres(np.array([other])))
        roll = seeded_dice(f"{dice.seed} edge {min(parent.key, other)} {max(parent.key, other)}")
        edge, tongue = shapely.LineString([a, b]), roll(6)
        edge = twist_edge(
            edge,
            roll,
            tongues=[0] if tongue <= 2 else [],
            within=shapely.Polygon([a, centre, b, beyond]).buffer(edge.length * 1e-6),
        )
        found.append(
            (shapely.make_valid(shapely.Polygon([*edge.coords, beyond])), CODE[theirs[other]])
        )
        if tongue == (1 if is_first else 2):
            reach = shapely.LineString([(a + b) / 2, 0.8 * centre + 0.1 * (a + b)])
            found.append(
                (twist_tongue(reach, roll, hex_size=reach.length / 5), CODE[theirs[other]])
            )
    return found
