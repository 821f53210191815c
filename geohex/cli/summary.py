"""What a command says when it has made an atlas."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from geohex.cli.flags import with_flags
from geohex.core.plurals import counted

if TYPE_CHECKING:
    import geohex
    from geohex.model.atlas import Atlas


def print_summary(
    atlas: "geohex.Atlas", path: Path, remarks: Iterable[str], *, is_brief: bool = False
) -> None:
    """Print what the atlas holds and what was assumed, and its warnings to standard error."""
    print(f"{atlas.record.title}: wrote {path}")
    if not is_brief:
        from geohex.api.atlas import value_of

        for heading, text in _counts(value_of(atlas)).items():
            print(f"  {heading:7}{text}")
        remarks = (*atlas.record.notes, *remarks)
    for note in remarks:
        print(f"  - {with_flags(note)}")
    for warning in atlas.record.warnings:
        print(f"Warning: {with_flags(warning)}", file=sys.stderr)


def _counts(atlas: "Atlas") -> dict[str, str]:
    from geohex.model.excerpts import select

    grid = atlas.record.grid
    rivers = select(atlas, "rivers", ["points", "name"])
    rapids = select(atlas, "rapids", ["points", "passes"])
    lakes, roads = select(atlas, "lakes", ["name"]), select(atlas, "roads", ["miles"])
    surfaces, kinds, sites = (
        select(atlas, layer, [column])[column].tolist()
        for layer, column in (("hexes", "surface"), ("settlements", "kind"), ("sites", "kind"))
    )
    bridges = select(atlas, "crossings", ["kind"])["kind"].tolist().count("bridge")
    size = (
        f"H3 level {grid['h3_res']}"
        if grid["kind"] == "h3"
        else f"{grid['hex_miles']:.3g} miles across"
    )
    named = sorted(
        zip(rivers["points"].tolist(), rivers["name"].fillna("").tolist(), strict=True),
        reverse=True,
    )
    largest = [*dict.fromkeys(name for _, name in named if name)][:4]
    biggest = f", up to {counted(named[0][0], 'point')}" if named else ""
    biggest += f" ({', '.join(largest)})" if largest else ""
    least_points = min(atlas.record.rules["rivers"]["navigation"].values())
    is_hindered = (rapids["points"] >= least_points) & rapids["passes"].notna()
    return {
        "Hexes": f"{len(surfaces):,}, {size}: "
        + ", ".join(f"{surfaces.count(s):,} {s}" for s in ("land", "sea", "lake")),
        "Rivers": f"{counted(len(rivers), 'reach', 'reaches')}{biggest}; "
        f"rapids in {counted(int(is_hindered.sum()), 'hex', 'hexes')} that boats could use; "
        f"{counted(len(lakes), 'lake')}",
        "Towns": ", ".join(
            counted(kinds.count(kind), *words)
            for kind, words in {
                "city": ("city", "cities"),
                "town": ("town",),
                "village": ("village",),
                "authority": ("hamlet",),
                "outpost": ("outpost",),
            }.items()
        ),
        "Roads": f"{roads['miles'].sum():,.0f} miles, {sites.count('crossroads'):,} crossroads, "
        f"{counted(bridges, 'bridge')}, {counted(sites.count('pass'), 'pass', 'passes')}",
    }
