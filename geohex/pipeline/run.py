"""A build from end to end: cut the map, build its pieces, and make the atlas."""

from dataclasses import replace
from typing import TYPE_CHECKING

from geohex.core.garbage import collecting_seldom
from geohex.core.plurals import counted
from geohex.core.progress import Progress
from geohex.errors import GeohexError
from geohex.geo.grids.grid import distortion
from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of, select
from geohex.model.layers import Layers
from geohex.model.own_work import columns_of, with_own_work
from geohex.model.record import Record, replaced_by
from geohex.model.years import year_name
from geohex.pipeline.applied import applied_edits, has_new_edits, settings_digest
from geohex.pipeline.enrich import check_enrichers, enriched
from geohex.pipeline.layers.basins import BASIN_COLUMNS, basin_layer
from geohex.pipeline.layers.landmarks import highest_first
from geohex.pipeline.layers.realms import realm_layers, with_true_capitals
from geohex.pipeline.piece import Findings, build_piece
from geohex.pipeline.pieces.cutting import cut_map
from geohex.pipeline.pieces.workers import Workers
from geohex.pipeline.plan import Plan
from geohex.pipeline.remarks import of_whole_map
from geohex.pipeline.titles import title_of_map
from geohex.pipeline.user_work import UserWork, read_user_work
from geohex.sources.earth import earth_credits
from geohex.stages.land.shading import blank_relief
from geohex.store.draft import Draft
from geohex.store.target import is_played
from geohex.version import __version__

if TYPE_CHECKING:
    from geohex.sources.dem import Dem

_MAX_DISTORTION = 0.05


@collecting_seldom()
def make_atlas(plan: Plan, dem: "Dem | None", progress: Progress, workers: Workers) -> Draft:
    """Carry out a plan."""
    check_enrichers(plan.options.enrich, plan.earlier)
    work, settings = read_user_work(plan), settings_digest(plan)
    # Another world's rivers and climate are worked out over all of it at once.
    pieces = cut_map(plan) if dem is None or dem.is_earth else [plan.keys]
    spool = None
    if len(pieces) > 1 or (workers.scheduler and (dem is None or dem.is_earth)):
        from geohex.pipeline.pieces.gathering import build_in_pieces

        spool, relief, findings = build_in_pieces(plan, work, pieces, workers, progress)
        layers = spool.layers()
        layers["features"] = highest_first(layers["features"])
        plan = replace(plan, tiling=plan.tiling.numbered_from(plan.keys))
    else:
        piece = build_piece(plan, work, dem, progress)
        layers, findings, grid = Layers(piece.layers), [piece.findings], piece.grid
        relief = piece.shade(blank_relief(grid.tiling, grid.map_keys, has_dem=dem is not None))
        notes = plan.notes
        if plan.earlier and len(grid.map_keys) < len(plan.keys):
            notes = [
                *notes,
                "This world ends where its DEM does, so the map can grow no further there.",
            ]
        plan = replace(plan, tiling=grid.tiling, keys=grid.map_keys, notes=notes)

    record = record_of(plan, work, dem, findings, has_qhexes="qhexes" in layers)
    atlas = Atlas(layers, replace(record, settings=settings), lambda: relief)
    realms = with_true_capitals((realm for found in findings for realm in found.realms), atlas)
    layers.update(realm_layers(atlas, plan.tiling, plan.rules, realms, {}))
    layers["basins"] = basin_layer(plan.tiling, select(atlas, "hexes", BASIN_COLUMNS))
    secret = [name for found in findings for name, hides in found.secret_names.items() if hides]
    made = columns_of({name: heading_of(atlas, name) for name in layers})
    title = title_of_map(plan, atlas, secret)
    atlas = replace(atlas, record=replace(atlas.record, title=title, made=made))
    atlas = with_own_work(atlas, plan.earlier) if plan.earlier else atlas
    atlas = enriched(atlas, plan.options.enrich, plan.earlier)
    return Draft(atlas, spool=spool, what=what_is_new(plan, atlas.record))


def what_is_new(plan: Plan, record: Record) -> str | None:
    """Return what to call a build among the steps that can be undone. None if nothing is new."""
    if plan.earlier is None:
        return None
    if added := len(plan.keys) - plan.earlier_hexes:
        return f"Grew the map by {counted(added, 'hex', 'hexes')}."
    was = plan.earlier.record
    if record.year and record.year != was.year:
        return f"Took the map on to {year_name(record.year)}."
    is_same = (was.settings, was.title) == (record.settings, record.title)
    return (
        None if is_same and not has_new_edits(was.applied, record.applied) else "Rebuilt the map."
    )


def record_of(
    plan: Plan, work: UserWork, dem: "Dem | None", findings: list[Findings], *, has_qhexes: bool
) -> Record:
    """Return the record of a map with these pieces, as yet untitled, or raise what it lacks."""
    remarks, is_earth = of_whole_map([found.remarks for found in findings]), not dem or dem.is_earth
    notes = [*plan.notes, *(dem.notes if dem else []), *remarks.notes]
    if dem and is_earth:
        notes += _coverage(dem, findings)
    if not has_qhexes:
        notes.append(
            "It has no qhexes, as its hexes are too small or its land too wide. On a wide map, "
            "name a province as `qhexes` to make some."
        )
    if (bend := distortion(plan.tiling, plan.keys)) > _MAX_DISTORTION:
        remarks.warnings.append(
            f"At the edge of this map, flat hexes are bent by {bend:.0%}. Use `grid` h3 for true ones."
        )
    steps = {
        kind: [
            [*x] for x in sorted({(a, b) for found in findings for a, b in found.road_steps[kind]})
        ]
        for kind in findings[0].road_steps
    }
    return Record(
        title="",
        seed=plan.options.seed,
        grid=plan.tiling.describe(),
        rules=plan.rules.model_dump(mode="json"),
        inputs=plan.options.model_dump(mode="json"),
        credits=[*(dem.credits if dem else []), *(earth_credits(bool(dem)) if is_earth else [])],
        notes=notes,
        warnings=remarks.warnings,
        region_names=plan.region_names,
        geohex_version=__version__,
        is_earth=is_earth,
        replaced=replaced_by(dict(plan.options)),
        place_rows=work.edits.place_rows(),
        road_steps=steps,
        renamed=sorted(x for found in findings for x in found.renamed),
        applied=applied_edits(plan.tiling, work),
        first_year=_first_year(plan),
    )


def _first_year(plan: Plan) -> int | None:
    """A campaign that is taken on to another year keeps its people and its history."""
    if not (plan.earlier and is_played(plan.earlier)):
        return None
    old = plan.earlier.record
    first = old.first_year or old.year or plan.rules.tags.usual_year
    return None if old.first_year is None and old.year == plan.options.year else first


def _coverage(dem: "Dem", findings: list[Findings]) -> list[str]:
    covered = sum(f.covered_hexes for f in findings) / sum(f.land_hexes for f in findings)
    if covered == 0:
        raise GeohexError(
            f"{dem.name} covers no land here. Leave the region out, or use another DEM."
        )
    if covered >= 0.995:
        return []
    return [
        f"The DEM covers {covered:.0%} of the land; bundled heights fill the other {1 - covered:.0%}."
    ]
