"""Sending the pieces out, and gathering what comes back into one atlas."""

import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyproj import CRS

from geohex.core.garbage import collecting_seldom
from geohex.core.progress import Progress, silent
from geohex.core.units import Ints
from geohex.geo.raster import Raster
from geohex.pipeline.layers.lake_links import LakeEnds, lake_ends
from geohex.pipeline.piece import Findings, build_piece
from geohex.pipeline.pieces.seams import join_basins, join_rivers
from geohex.pipeline.pieces.workers import Workers, require_version
from geohex.pipeline.plan import Plan
from geohex.pipeline.user_work import UserWork
from geohex.pipeline.world import terrain_of
from geohex.stages.land.shading import blank_relief
from geohex.store.spool import Spool, packed
from geohex.version import __version__


class _Order(NamedTuple):
    plan: Plan
    work: UserWork
    relief: Raster
    version: str


class _Delivery(NamedTuple):
    rows: bytes
    findings: Findings
    lake_ends: LakeEnds
    relief: Raster


def build_in_pieces(
    plan: Plan, work: UserWork, pieces: list[Ints], workers: Workers, progress: Progress
) -> tuple[Spool, Raster, list[Findings]]:
    """Return the map's layers, but for its realms, with its relief and each piece's findings."""
    plan = replace(plan, earlier=None, tiling=plan.tiling.numbered_from(plan.keys))
    blank = blank_relief(
        plan.tiling, plan.keys, has_dem=bool(plan.options.dem) or plan.options.fine_terrain
    )
    orders = [
        _Order(replace(plan, piece=keys if len(pieces) > 1 else None), work, blank, __version__)
        for keys in pieces
    ]
    spool, relief = Spool(CRS(plan.tiling.crs)), replace(blank, values=blank.values.copy())
    findings, ends, started = [], [], time.monotonic()
    progress(f"Building {len(pieces)} pieces", 0.02)
    with closing(workers.map(_build, orders)) as deliveries:
        for done, delivery in enumerate(deliveries, 1):
            spool.append(delivery.rows)
            relief.paint(delivery.relief)
            findings.append(delivery.findings)
            ends.append(delivery.lake_ends)
            left_s = (time.monotonic() - started) / done * (len(pieces) - done)
            left = f"{left_s:.0f} s" if left_s < 100 else f"{left_s / 60:.0f} min"
            progress(
                f"{done} of {len(pieces)} pieces, {left} left", 0.02 + 0.93 * done / len(pieces)
            )
    progress("Joining the pieces", 0.95)
    join_rivers(spool, ends)
    join_basins(spool)
    return spool, relief, findings


@collecting_seldom()
def _build(order: _Order) -> _Delivery:
    require_version(order.version)
    plan = replace(order.plan, options=order.plan.options.looked_for_in(Path.cwd()))
    piece = build_piece(plan, order.work, terrain_of(plan, silent), silent)
    rows = packed(piece.layers, CRS(plan.tiling.crs))
    ends = lake_ends(piece.layers["rivers"], piece.lakes, plan.tiling.crs)
    return _Delivery(rows, piece.findings, ends, piece.shade(order.relief))
