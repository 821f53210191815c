"""Following each river of our table along the lines, and drawing its course where there is none."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from earth_data.lines import DRAWN, NATURAL_EARTH, STEP_DEG, Lines
from earth_data.tables import read_table
from geohex.core.dice import Dice
from geohex.core.units import KM_PER_DEGREE, Floats, Ints
from geohex.geo.hydrology.paths import cheapest_path
from geohex.geo.raster import Raster
from geohex.geo.sphere import distance_km, normalised, to_lonlat, to_vectors, wrap_lon

_TOWN_KM, _ROUGH_KM = 7, 16
"""How far a line may pass from a town on its river, and from a position given from memory."""
_STRAYING = 2
"""A line that has been followed so far may pass this many times further off."""
_ONWARD_KM = 30
_CELL_DEG = 0.25


@dataclass(frozen=True)
class Course:
    """A row of the table. Its waypoints run downstream."""

    name: str
    at: Floats
    within_km: Floats
    overrules: bool
    """Natural Earth has this river under another's name."""

    @property
    def length_km(self) -> float:
        return float(distance_km(self.at[:-1], self.at[1:]).sum())


def read_courses() -> list[Course]:
    """Return the table's rivers, the longest first, so that most come before their tributaries."""
    courses = []
    for name, text, overrules in read_table("river_names").to_numpy():
        words = [waypoint.split() for waypoint in text.split(";")]
        lat, lon = np.array([each[-2:] for each in words], float).T
        within_km = np.array([_TOWN_KM if len(each) > 2 else _ROUGH_KM for each in words])
        courses.append(Course(name, to_vectors(lon, lat), within_km, overrules == "yes"))
    return sorted(courses, key=lambda course: -course.length_km)


def with_courses(
    lines: Lines, courses: list[Course], valleys_m: Raster, is_sea: Raster, coast: KDTree
) -> tuple[Lines, Ints]:
    """Return the lines with what the courses add, and each course's first and last vertex."""
    forest = _Forest(lines, valleys_m, is_sea, coast)
    ends = np.array([forest.follow(course) for course in courses])
    new = slice(len(lines.at), None)
    lines = replace(lines, down=np.array(forest.down[: len(lines.at)]))
    added = (np.array(values[new]) for values in (forest.at, forest.down, forest.is_mouth))
    return lines.extended(next(added), next(added), next(added), DRAWN), ends


class _Forest:
    """Lines that can be added to, a river at a time."""

    def __init__(self, lines: Lines, valleys_m: Raster, is_sea: Raster, coast: KDTree) -> None:
        self.valleys_m, self.is_sea, self.coast = valleys_m, is_sea, coast
        self.at, self.down = list(lines.at), lines.down.tolist()
        self.is_mouth = lines.is_mouth.tolist()
        self.fixed = set(np.flatnonzero(lines.source == NATURAL_EARTH).tolist())
        self.taken = set(np.flatnonzero(lines.name.astype(bool)).tolist())
        """The vertices that are known to be another river's."""
        self.cells: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for node, cell in enumerate(_cells(lines.at).tolist()):
            self.cells[tuple(cell)].append(node)

    def follow(self, course: Course) -> tuple[int, int]:
        """Make water pass the waypoints in order. Return its first and last vertex, or -1."""
        first = here = -1
        for leg in range(1, len(course.at)):
            if here < 0:
                first = here = self._start(course, leg)
            reached = self._lead(here, course, leg)
            if reached < 0:
                break
            here = reached
        way = self._way(first)
        if here not in way:
            return -1, -1
        self.taken.update(way[: way.index(here)])
        within_km = course.within_km[-1]
        if self._is_loose(way[-1]) and distance_km(self.at[way[-1]], self.at[here]) < 3 * within_km:
            self._close(way[-1], course.at[-2])
        return first, here

    def _start(self, course: Course, leg: int) -> int:
        """Return the vertex near the first waypoint whose line best leads on, or else a new one."""
        start, goal = course.at[leg - 1 : leg + 1]
        leg_km, within_km = _km(start, goal), course.within_km[leg - 1 : leg + 1]
        best, least = -1, np.inf
        for node in self._near(start, _STRAYING * within_km[0])[:40]:
            closest, km = self._closest(node, goal, leg_km)
            off = distance_km(self.at[node], start) / within_km[0]
            leads_on = km < min(_STRAYING * within_km[1], leg_km / 2) and closest != node
            stops_short = self._is_loose(closest) and km < 0.75 * leg_km and off < 1
            # A river that is already known must fit closely, or it is only the one that this joins.
            is_other = node in self.taken and (off > 1 or off * within_km[0] > leg_km / 3)
            cost = off + min(km / within_km[1], _STRAYING) + (node in self.taken)
            if (leads_on or stops_short) and not is_other and cost < least:
                best, least = node, cost
        if best < 0:
            best = self._turned(goal, within_km[1], start, within_km[0])
        return best if best >= 0 else self._add(self._in_valley(start, within_km[0]))

    def _lead(self, here: int, course: Course, leg: int) -> int:
        """Return the vertex at which water from `here` passes a waypoint, or -1 if it cannot."""
        goal, within_km = course.at[leg], course.within_km[leg]
        closest, km = self._closest(here, goal, _km(self.at[here], goal))
        is_stuck = self.is_mouth[closest] or closest in self.fixed or closest in self.taken
        if km < within_km * (0.5 if self._is_loose(closest) else _STRAYING):
            return closest
        if is_stuck and not self._is_loose(closest):
            return -1
        target = self._line_to(closest, course, leg)
        if target < 0:
            target = self._add(self._in_valley(goal, within_km))
        self._draw(closest, target)
        return self._closest(target, goal, _km(self.at[target], goal))[0]

    def _line_to(self, start: int, course: Course, leg: int) -> int:
        """Return where to join a line that leads to a waypoint and the one after it, or -1."""
        goal, within_km, here = course.at[leg], course.within_km[leg], self.at[start]
        leg_km, is_last = _km(here, goal), leg == len(course.at) - 1
        nodes = self._near(goal, max(leg_km, within_km))
        if not nodes:
            return -1
        at = np.array([self.at[node] for node in nodes])
        left_km = distance_km(at, goal)
        cost = distance_km(at, here) + 0.6 * left_km
        for index in np.argsort(cost)[: np.count_nonzero(cost < leg_km + within_km)]:
            node = nodes[index]
            if node in self.taken and left_km[index] > within_km:
                continue
            closest, km = self._closest(node, goal, leg_km)
            if km > within_km or start in self._way(node):
                continue
            if is_last or self._is_loose(closest):
                return node
            after = course.at[leg + 1]
            after_km = _km(goal, after)
            beyond, km = self._closest(closest, after, after_km)
            goes_on = km < min(course.within_km[leg + 1], after_km / 2) or self._is_loose(beyond)
            if goes_on and (node not in self.taken or node not in self.fixed or km < _TOWN_KM / 2):
                return node
        return -1

    def _turned(self, lower: Floats, lower_km: float, upper: Floats, upper_km: float) -> int:
        """Turn round an unknown line that runs from `lower` to `upper`. Return its new start, or -1."""
        leg_km = _km(lower, upper)
        for node in self._near(lower, lower_km)[:20]:
            closest, km = self._closest(node, upper, leg_km)
            way = self._way(node)
            way = way[: way.index(closest) + 1]
            is_free = not any(n in self.fixed or n in self.taken or self.is_mouth[n] for n in way)
            if km < min(upper_km, leg_km / 3) and is_free:
                for upstream, downstream in zip(way, [-1, *way], strict=False):
                    self.down[upstream] = downstream
                return closest
        return -1

    def _close(self, end: int, behind: Floats) -> None:
        """Lead a river's loose end to the line or coast that is close ahead, and not uphill."""
        here = self.at[end]
        nodes = [n for n in self._near(here, _ONWARD_KM)[:60] if not self._is_loose(n)]
        nodes = [node for node in nodes if end not in self._way(node)]
        at = np.array([*(self.at[n] for n in nodes), self.coast.data[self.coast.query(here)[1]]])
        ahead = normalised(at - here + 1e-12) @ normalised(here - behind + 1e-12)
        height_m = self.valleys_m.smooth(*to_lonlat(np.vstack([at, here])))
        climb_m = np.maximum(height_m[:-1] - height_m[-1], 0)
        cost = distance_km(at, here) * (1.6 - 0.6 * ahead) + np.append(climb_m[:-1] / 30, 0)
        if cost.min() > _ONWARD_KM:
            return
        if cost.argmin() == len(nodes):
            nodes.append(self._add(at[-1]))
            self.is_mouth[-1] = True
        self._draw(end, nodes[cost.argmin()])

    def _draw(self, start: int, end: int) -> None:
        """Link two vertices by way of the valleys, keeping off the sea and other lines."""
        lon, lat = to_lonlat(np.array([self.at[start], self.at[end]]))
        lon, narrowing = wrap_lon(lon, lon[0]), np.cos(np.radians(lat.mean()))
        step = np.array([STEP_DEG, STEP_DEG * np.round(1 / narrowing)])
        cells = np.round(np.column_stack([lat, lon]) / step).astype(int)
        pad = 3 + np.ptp(cells, axis=0).max() // 3
        low, high = cells.min(axis=0) - pad, cells.max(axis=0) + pad + 1
        row, column = np.mgrid[low[0] : high[0], low[1] : high[1]]
        lon, lat = wrap_lon(column * step[1]), row * step[0]
        ground_m = self.valleys_m.smooth(lon, lat)
        above_m = ground_m - ndimage.minimum_filter(ground_m, 7)
        higher_m = np.maximum(ground_m - ground_m[*(cells - low).T].max(), 0)
        # Without a grain, a river on a plain would be ruled straight.
        grain = ndimage.gaussian_filter(Dice(0).uniform("meanders", row, column), 0.8)
        effort = np.sqrt(1 + above_m / 40 + higher_m / 25) * np.exp(5 * grain)
        # The coarse relief often shows an easier way round than the true valley.
        chord = shapely.linestrings(cells)
        aside = shapely.distance(chord, shapely.points(row, column)) / (1.5 + chord.length / 8)
        effort *= 1 + aside**2
        effort *= 1 + 5 * self.is_sea.nearest(lon, lat)
        middle = to_vectors(lon, lat).mean(axis=(0, 1))
        others = [self.at[n] for n in self._near(middle, max(row.shape) * STEP_DEG * KM_PER_DEGREE)]
        other_lon, other_lat = to_lonlat(np.reshape(others, (-1, 3)))
        other_lon = wrap_lon(other_lon, low[1] * step[1])
        crossed = np.round(np.column_stack([other_lat, other_lon]) / step).astype(int) - low
        effort[*crossed[((crossed >= 0) & (crossed < row.shape)).all(axis=1)].T] *= 4

        first, last = np.ravel_multi_index(tuple((cells - low).T), row.shape)
        path = cheapest_path(effort, first, last, narrowing * step[1] / step[0])
        at = to_vectors(lon[*path], lat[*path])
        at[[0, -1]] = self.at[start], self.at[end]
        for between in at[:-2] + 2 * at[1:-1] + at[2:]:
            self.down[start] = start = self._add(between / np.linalg.norm(between))
        self.down[start] = end

    def _in_valley(self, at: Floats, within_km: float) -> Floats:
        """Return a town's position, or the lowest ground near a rough one."""
        if within_km == _TOWN_KM:
            return at
        (lon, lat), (east, north) = to_lonlat(at), np.mgrid[-2:3, -2:3].reshape(2, -1) * STEP_DEG
        lon, lat = wrap_lon(lon + east / np.cos(np.radians(lat))), lat + north
        lowest = (self.valleys_m.smooth(lon, lat) + 500 * np.hypot(east, north)).argmin()
        return to_vectors(lon[lowest], lat[lowest])

    def _add(self, at: Floats) -> int:
        self.cells[tuple(_cells(at).tolist())].append(len(self.at))
        self.at.append(at)
        self.down.append(-1)
        self.is_mouth.append(False)
        return len(self.at) - 1

    def _is_loose(self, node: int) -> bool:
        return self.down[node] < 0 and not self.is_mouth[node]

    def _way(self, node: int) -> list[int]:
        way = [node]
        while (node := self.down[node]) >= 0:
            way.append(node)
        return way

    def _closest(self, node: int, goal: Floats, leg_km: float) -> tuple[int, float]:
        """Return where water from a vertex comes nearest a goal, without going far round, and how near."""
        way = self._way(node)[: int(leg_km * 1.5) + 15]
        km = distance_km(np.array([self.at[each] for each in way]), goal)
        return way[km.argmin()], float(km.min())

    def _near(self, at: Floats, km: float) -> list[int]:
        """Return the vertices within `km`, the nearest first."""
        column, row = _cells(at).tolist()
        rows = int(km / KM_PER_DEGREE / _CELL_DEG) + 1
        columns, turn = int(rows / np.hypot(*at[:2])) + 1, round(360 / _CELL_DEG)
        nodes = [
            node
            for c in range(column - columns, column + columns + 1)
            for r in range(row - rows, row + rows + 1)
            for node in self.cells.get((c % turn, r), ())
        ]
        apart_km = distance_km(np.reshape([self.at[node] for node in nodes], (-1, 3)), at)
        return [nodes[i] for i in np.argsort(apart_km)[: np.count_nonzero(apart_km <= km)]]


def _km(one: Floats, other: Floats) -> float:
    return float(distance_km(one, other))


def _cells(at: Floats) -> Ints:
    lon, lat = to_lonlat(at)
    return (np.stack([lon % 360, lat], axis=-1) // _CELL_DEG).astype(int)
