"""What an atlas knows of how it was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from geohex.geo.grids.tiling import GridFacts

RoadSteps = dict[str, list[list[int]]]
"""The keys of pairs of neighbours: those that only a road of the user's joins ("drawn"), and those
where a road was "added" or "withheld" to keep the seen hexes as they were."""
Renamed = list[Any]
"""A hex's key, the name that its town would have, and the name that the user gave it or None."""


@dataclass(frozen=True)
class Record:
    """Enough to build an atlas again. Every value is plain JSON."""

    title: str
    seed: int
    grid: GridFacts
    rules: dict[str, Any]
    """The fields of `Rules`, all of them."""
    inputs: dict[str, Any]
    """The fields of `BuildOptions`, with absolute paths, and nothing else."""
    credits: list[str]
    notes: list[str] = field(default_factory=list)
    """What was assumed or chosen, in sentences."""
    warnings: list[str] = field(default_factory=list)
    geohex_version: str = ""
    """The version whose data and stages made the layers."""
    is_earth: bool = True
    replaced: list[str] = field(default_factory=list)
    """Which of the Earth's land, lakes, rivers and places the user's files stand in for."""
    zoom: int = 0
    """How many levels of subhexes a close-up lies under its atlas."""
    origin: dict[str, Any] = field(default_factory=dict)
    """Of a close-up, its atlas's `grid`, and the rows of `hexes`, `settlements` and `realms` round it."""
    plan: dict[str, Any] = field(default_factory=dict)
    """Of a plan, its `kind` (town or dungeon), its opening `text` and `secret`, and a `level_m`."""
    made_from: dict[str, Any] = field(default_factory=dict)
    """Of a close-up or a plan, its atlas's `path` and `world`, the call, and the `names` that it took."""
    for_players: bool = False
    is_partial: bool = False
    """It is a players' copy that holds only the revealed hexes."""
    made: dict[str, list[str]] = field(default_factory=dict)
    """The columns of each layer that the build made. Any others are the user's own."""
    taken: list[str] = field(default_factory=list)
    """Each `layer` or `layer.column` that the owner named before we took up the same name."""
    enriched: dict[str, list[str]] = field(default_factory=dict)
    """The columns of `hexes` and the layers that each enricher added."""
    region_names: list[str] = field(default_factory=list)
    """Those of the regions that make up the map, for its title. "" stands for unnamed ground."""
    settings: str = ""
    """A digest of the version, rules, options and input files."""
    applied: dict[str, list[list[int]]] = field(default_factory=dict)
    """Digests of the edits that the build applied, hex by hex."""
    place_rows: list[list[int]] = field(default_factory=list)
    """The row id and hex key of each row of `my_places` that the build applied."""
    road_steps: RoadSteps = field(default_factory=dict)
    renamed: list[Renamed] = field(default_factory=list)
    """The towns that edits have renamed or removed."""
    first_year: int | None = None
    """The year in which play opened, if the atlas has since been taken on to another."""

    @property
    def hex_miles(self) -> float:
        return self.grid["hex_miles"]

    @property
    def year(self) -> int | None:
        return self.inputs.get("year")

    @property
    def own_title(self) -> str | None:
        """The title that the user gave, if any."""
        return self.inputs.get("title")

    @property
    def is_close_up(self) -> bool:
        return self.zoom > 0


def replaced_by(inputs: Mapping[str, Any]) -> list[str]:
    """Return `Record.replaced` for a build's options."""
    kept = ["places"] if inputs.get("keep_real_places") else []
    return [x for x in ("land", "lakes", "rivers", "places") if inputs.get(x) and x not in kept]
