"""Twisting an atlas's lines down to the size of a subhex.

Each segment is rolled by dice keyed to its own ends, and keeps to the ground that is nearer to it
than to any other line. So neighbours agree, and no line crosses another or leaves its land.
"""

from dataclasses import dataclass, field

import numpy as np
import shapely

from geohex.closeup.parent import Parent
from geohex.core.units import KM_PER_DEGREE, Floats, Shapes
from geohex.geo.shapes import rounded
from geohex.geo.sphere import LONLAT
from geohex.twisty import dice, twist_line

_SPREAD = 0.9
"""How far a twist may stray to the side, for each step from the nearer end of its segment."""


@dataclass
class Twister:
    parent: Parent
    seed: int
    finest_m: float
    outline: shapely.Geometry
    """Only segments that could reach this are twisted."""
    fixed: Shapes
    """Every line and point that a twist must keep clear of."""
    bends: dict[str, list[shapely.Point]] = field(default_factory=dict)
    """For each kind of line, the spots that its widest bends turned away from."""

    def __post_init__(self) -> None:
        xy, line = shapely.get_coordinates(self.fixed, return_index=True)
        onward = np.append(line[:-1] == line[1:], False)
        starts = np.flatnonzero(onward | (np.bincount(line)[line] == 1))
        self._ends = np.stack([xy[starts], xy[starts + onward[starts]]], axis=1)
        self._tree = shapely.STRtree(shapely.linestrings(self._ends))

    def twisted(self, line: shapely.Geometry, kind: str, *, smooth: bool) -> Floats:
        """Return the vertices of one of the `fixed` lines, twisted. Its own vertices all stay."""
        xy = shapely.get_coordinates(line)
        segments = shapely.linestrings(np.stack([xy[:-1], xy[1:]], axis=1))
        lengths = shapely.length(segments)
        wanted = shapely.dwithin(self.outline, segments, lengths) & (
            lengths * self.parent.unit_m[1] > self.finest_m
        )
        if self.parent.tiling.crs == LONLAT:  # Water is cut at 180°, where it has no coast.
            on_cut = abs(xy[:, 0]) > 180 - self.parent.size * 1e-4
            wanted &= ~(on_cut[:-1] & on_cut[1:])
        pieces = [xy[k : k + 1] for k in range(len(xy))]
        for k in np.flatnonzero(wanted):
            pieces[k] = self._segment(xy[k : k + 2], segments[k], kind, smooth)[:-1]
        return np.vstack(pieces)

    def _segment(self, ends: Floats, segment: shapely.Geometry, kind: str, smooth: bool) -> Floats:
        others = self._ends[self._tree.query(segment, "dwithin", segment.length)]
        others = others[~(others == ends).all(axis=(1, 2))]
        is_degrees = self.parent.tiling.crs == LONLAT
        unit_m = (
            np.array([np.cos(np.radians(ends[0, 1])), 1]) * KM_PER_DEGREE * 1000
            if is_degrees
            else np.ones(2)
        )
        own, others = (ends - ends[0]) * unit_m, (others - ends[0]) * unit_m
        roll = dice(f"{self.seed} {np.round(ends * self.parent.unit_m[1], 1).tolist()}")
        rivals = (
            shapely.multilinestrings(shapely.linestrings(others))
            if len(others)
            else shapely.Point(1e12, 0)
        )
        base = shapely.linestrings(own)

        def fits(line: shapely.LineString) -> bool:
            xy = shapely.get_coordinates(line)
            chord = complex(*(xy[-1] - xy[0]))
            local = [complex(*(point - xy[0])) / chord for point in xy[1:-1]]
            if any(abs(z.imag) > _SPREAD * min(z.real, 1 - z.real) for z in local):
                return False
            points = shapely.points(xy[1:-1])
            return bool(
                (shapely.distance(points, base) < 0.8 * shapely.distance(points, rivals)).all()
            )

        # Level by level, so that a deeper zoom begins with the same rolls as a shallower one.
        xy, is_first = own, True
        while (np.hypot(*np.diff(xy, axis=0).T) > self.finest_m).any():
            finer = []
            for k in range(len(xy) - 1):
                piece = shapely.linestrings(xy[k : k + 2])
                if piece.length <= self.finest_m:
                    finer.append(xy[k : k + 1])
                    continue
                twist, bends = twist_line(piece, roll, piece.length / 16, "d4", "ignore", fits)
                points = shapely.get_coordinates(twist.line)
                finer.append(
                    points[:-1]
                    if len(points) > 2
                    else np.array([xy[k], xy[k : k + 2].mean(axis=0)])
                )
                if is_first:
                    self.bends.setdefault(kind, []).extend(
                        shapely.Point(np.array(p.coords[0]) / unit_m + ends[0])
                        for _, p in bends[:1]
                    )
            trial = shapely.linestrings(np.vstack([*finer, xy[-1:]]))
            if not trial.is_simple or (trial.crosses(rivals) and not base.crosses(rivals)):
                break
            xy, is_first = shapely.get_coordinates(trial), False
        return np.vstack(
            [ends[0], (rounded(xy) if smooth else xy)[1:-1] / unit_m + ends[0], ends[1]]
        )
