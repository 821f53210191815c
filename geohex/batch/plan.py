"""Reading a batch file, and checking every region in it before any is built."""

import hashlib
import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from geohex.batch.job import Job
from geohex.batch.neighbours import on_shared_grids
from geohex.batch.stamp import fingerprint
from geohex.core.settings import read_toml, validate
from geohex.errors import GeohexError, worded
from geohex.model.options import MAP_OPTIONS, BuildOptions, Text
from geohex.model.rules import load_rules
from geohex.outputs.targets import preview_path
from geohex.pipeline.beside import inherit
from geohex.pipeline.inputs import check_inputs
from geohex.store.target import check_target

MAX_REGIONS = 10_000
_FAULTS_SHOWN = 5
_STRICT = ConfigDict(extra="forbid")


class _Region(BuildOptions):
    output: Text
    force: bool = False
    preview: bool = False


_ANY_VALUES: dict[str, Any] = dict.fromkeys(_Region.model_fields, (Any, None))
_Keys = create_model("_Keys", __config__=_STRICT, **_ANY_VALUES)


class _File(BaseModel):
    model_config = _STRICT

    merge: str | None = None
    defaults: dict[str, Any] = {}
    region: list[dict[str, Any]] = []


def read_batch(path: str | Path) -> list[Job]:
    """Return the jobs of a batch file, or name the regions that are wrong."""
    contents = read_toml(path)
    if isinstance(contents.get("region"), dict):
        raise GeohexError(f"{path}: begin each region with [[region]], in double brackets.")
    batch = validate(_File, contents, str(path))
    validate(_Keys, batch.defaults, f"{path}, [defaults]")
    if not 0 < len(batch.region) <= MAX_REGIONS:
        raise GeohexError(
            f"{path} has {len(batch.region):,} regions. Give from 1 to {MAX_REGIONS:,}, "
            "each under [[region]]."
        )
    folder = Path(path).expanduser().absolute().parent
    jobs: dict[str, Job] = {}
    faults: dict[str, str] = {}
    for number, own in enumerate(batch.region, start=1):
        try:
            job = _job(batch.defaults, own, folder)
            # Windows and macOS take Alps.gpkg and alps.gpkg for one file.
            if jobs.setdefault(str(job.output.resolve()).casefold(), job) is not job:
                raise GeohexError(f"an earlier region also writes {job.name}. Give each its own.")
        except GeohexError as error:
            name = own.get("output") or own.get("place")
            faults.setdefault(
                worded(str(error), str), f"region {number}" + (f" ({name})" if name else "")
            )
    if faults:
        shown = [f"{region}: {fault}" for fault, region in faults.items()][:_FAULTS_SHOWN]
        more = f" And {len(faults) - len(shown)} more." if len(faults) > len(shown) else ""
        raise GeohexError(f"{path}, {' Also '.join(shown)}{more}")
    if batch.merge is not None:
        try:
            whole = _merged(batch.merge, list(jobs.values()), folder)
            if jobs.setdefault(str(whole.output.resolve()).casefold(), whole) is not whole:
                raise GeohexError("a region also writes that file. Give each its own.")
        except GeohexError as error:
            raise GeohexError(f"{path}, merge = {batch.merge}: {worded(str(error), str)}") from None
    return on_shared_grids(list(jobs.values()))


def _merged(name: str, jobs: list[Job], folder: Path) -> Job:
    """Return the job that builds all the regions as one atlas."""
    first, parts = jobs[0], tuple(job.options for job in jobs)
    world = _world_of(first.options)
    for job in jobs[1:]:
        for key, value in _world_of(job.options).items():
            if value != world[key]:
                raise GeohexError(
                    f"{first.name} and {job.name} differ in `{key}`, so they are not one world. "
                    "Set it once, under [defaults]."
                )
    update: dict[str, Any] = {"dem": tuple(dict.fromkeys(d for part in parts for d in part.dem))}
    update |= {
        key: None for key in ("title", "qhexes") if len({getattr(p, key) for p in parts}) > 1
    }
    options, output = first.options.model_copy(update=update), _output(name, folder)
    force = all(job.force for job in jobs)
    check_target(output, force)
    preview = preview_path(output) if all(job.preview for job in jobs) else None
    digest = hashlib.sha256(" ".join(job.fingerprint for job in jobs).encode()).hexdigest()
    return Job(name, options, output, force, digest, preview, first.grid, parts)


def _world_of(options: BuildOptions) -> dict[str, Any]:
    """Return all that regions must have in common to be merged. Their DEMs are joined."""
    return options.model_dump(exclude={*MAP_OPTIONS, "dem"}) | {"rules": load_rules(options.rules)}


def _output(name: str, folder: Path) -> Path:
    return Path(os.path.normpath(folder / Path(name).expanduser()))


def _job(defaults: dict[str, Any], own: dict[str, Any], folder: Path) -> Job:
    settings = defaults | own
    if "around" not in settings and "radius" not in own:
        settings.pop("radius", None)
    if isinstance(own.get("rules"), dict) and defaults.get("rules"):
        shared = (
            validate(BuildOptions, {"place": "", "rules": defaults["rules"]})
            .relative_to(folder)
            .rules
        )
        settings["rules"] = load_rules(shared, own["rules"]).model_dump(mode="json")
    region = validate(_Region, settings).relative_to(folder)
    options = BuildOptions(
        **region.model_dump(exclude={"output", "force", "preview"}, exclude_unset=True)
    )
    options, grid, warnings = inherit(options, folder)
    output = _output(region.output, folder)
    check_target(output, region.force)
    check_inputs(options)
    preview = preview_path(output) if region.preview else None
    return Job(
        region.output,
        options,
        output,
        region.force,
        fingerprint(options),
        preview,
        grid,
        warnings=tuple(warnings),
    )
