"""The list of atlases: what a card says and shows, and copying, bringing in and deleting one."""

import os
import re
import shutil
import sqlite3
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import get_args

import geohex
from geohex.api.atlas import value_of
from geohex.app import kept_map
from geohex.app.folder import CACHE, DELETED, Folder, slug
from geohex.app.jobs import Json, Reporter
from geohex.errors import GeohexError
from geohex.model.excerpts import select
from geohex.model.years import year_name
from geohex.outputs.cartography.captions import hex_width
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.style import TERRAIN
from geohex.outputs.targets import writing
from geohex.store import metadata, swap
from geohex.store.database import has_table, reading
from geohex.store.file import AtlasFile

_INNER = re.compile(r"(?P<parent>.+)-hex-(?P<label>[-\w.]+?)(-plan-[-\w]+)?\.gpkg")
"""The name of a close-up or a plan that the app made."""
_LAST_PLAYED = (
    "SELECT max(0 + strftime('%s', last_change)) FROM gpkg_contents WHERE table_name = 'my_party'"
)
_PICTURE_PX, _PICTURE_MM = 520, 150
_PICTURE_SHAPE = 21 / 13


def inner_file(folder: Folder, path: Path, label: str, place: str | None) -> Path:
    """Return where the close-up of a hex is kept, or the plan of a place in it."""
    return folder.file(f"{path.stem}-hex-{label}{f'-plan-{slug(place)}' if place else ''}.gpkg")


def parent_of(path: Path) -> Json | None:
    """Return the `file` and `title` of the atlas that a close-up or plan is of, and its hex's `label`."""
    if found := _INNER.fullmatch(path.name):
        with suppress(GeohexError):
            title = geohex.open(parent := path.with_name(f"{found['parent']}.gpkg")).record.title
            return {"file": parent.name, "title": title, "label": found["label"]}
    return None


def listed(folder: Folder) -> Json:
    """Return a card for each of the `atlases`, and for each that was `deleted`, the latest first."""
    cards, deleted = list[Json](), list[Json]()
    for path in folder.path.glob("*.gpkg"):
        with suppress(GeohexError, OSError):  # It leads out of the folder, or has just gone.
            cards += filter(None, [_card(folder.file(path.name))])
    for box in folder.path.glob(f"{DELETED}/*/"):
        for path in sorted(box.glob("*.gpkg"), key=lambda x: len(x.name))[:1]:
            deleted.append((_card(path) or {}) | {"box": box.name, "at": box.stat().st_mtime})
    for found in (cards, deleted):
        found.sort(key=lambda card: -card["at"])
    in_use = {card.get("picture") for card in cards}
    in_use |= {
        kept_map.place_of(Path(x["file"]), part).name
        for x in cards
        for part in get_args(kept_map.Part)
    }
    for ending in ("jpg", "json"):
        for cached in folder.path.glob(f"{CACHE}/*.gpkg.{ending}"):
            if cached.name not in in_use:
                cached.unlink(missing_ok=True)
    return {"atlases": cards, "deleted": deleted}


def _card(path: Path) -> Json | None:
    """Return None for a sound GeoPackage that is no atlas."""
    card = {"file": path.name, "title": path.stem, "at": path.stat().st_mtime}
    try:
        with reading(path) as db:
            if has_table(db, "gpkg_contents") and not metadata.is_atlas(path):
                return None
            played = db.execute(_LAST_PLAYED).fetchone()
        atlas = AtlasFile(path).read()
        record = atlas.record
        select(atlas, "hexes", ["label"], most_rows=1)
        parties = atlas["my_party"]
        card |= {"title": record.title, "hex": hex_width(record), "picture": _picture_name(path)}
    except GeohexError as error:
        return card | {"fault": error.cause.replace(f"{path}: ", "").replace(str(path), "it")}
    except (sqlite3.Error, ValueError):
        return card | {"fault": "it is damaged."}
    card["kind"] = "Plan" if record.plan else "Close-up" if record.is_close_up else "Atlas"
    card["parent"] = (parent := record.is_close_up and parent_of(path)) and parent["file"]
    card["year"] = record.year and year_name(record.year)
    card["played"] = played[0] if len(parties) else None
    card["parties"] = parties["name"].fillna("The party").tolist()[::-1]
    if len(last := parties[["date", "year"]].tail(1).dropna()):
        card["today"] = f"{last['date'].iloc[0]} {year_name(int(last['year'].iloc[0]))}"
    return card


def _picture_name(path: Path) -> str:
    """Return the name of an atlas's picture in the cache. It changes when the map does."""
    return f"{slug(AtlasFile(path).basis().edition or f'{path.stem} {path.stat().st_mtime_ns}')}.gpkg.jpg"


def draw_pictures(folder: Folder, _: Reporter) -> Json:
    """Draw the pictures that the cards lack, giving way to all other work."""
    if hasattr(os, "nice"):
        os.nice(10)
    for card in listed(folder)["atlases"]:
        with suppress(GeohexError, KeyError):  # It has gone or changed, or is damaged.
            if not (card["parent"] or (target := folder.file(card["picture"], CACHE)).exists()):
                _draw_picture(folder.file(card["file"]), target)
    return {}


def _draw_picture(path: Path, target: Path) -> None:
    from geohex.outputs.print.maps import bare_map
    from geohex.outputs.print.painter import fitted_picture

    chart = chart_of(value_of(geohex.open(path)))
    (across, down), width = chart.size, max(chart.size[0], chart.size[1] * _PICTURE_SHAPE)
    left, top = (across - width) / 2, (down - width / _PICTURE_SHAPE) / 2
    page, _ = bare_map(chart, TERRAIN, _PICTURE_MM / width, (left, top, across - left, down - top))
    with writing(target) as draft:
        fitted_picture(page, _PICTURE_PX).save(draft, "JPEG", quality=85)


def copy(folder: Folder, path: Path, report: Reporter) -> Json:
    """Copy an atlas, with its play, its history, its close-ups and its plans."""
    record = geohex.open(path).record
    with folder.claimed(f"{path.stem} copy", ".gpkg") as twin:
        twins = {x: folder.file(twin.stem + x.name[len(path.stem) :]) for x in _family_of(path)}
        twins = {old: new for old, new in twins.items() if not new.exists()}
        report.begins(*twins.values(), twin.with_suffix(".qgz"))
        for old, new in twins.items():
            swap.copy(old, new)
        with suppress(GeohexError):  # One that cannot be edited keeps its title.
            geohex.edit_title(twin, f"{record.title} (copy)")
    return {"file": twin.name, "notes": []}


def bring_in(folder: Folder, upload: Path) -> Json:
    """Make an upload one of the folder's atlases."""
    try:
        geohex.open(upload)
        with folder.claimed(re.sub(r"-hex-", " hexes ", upload.stem), ".gpkg") as path:
            swap.copy(upload, path)
    finally:
        folder.drop_uploads([upload.name])
    return {"file": path.name}


def _family_of(path: Path) -> list[Path]:
    """Return an atlas, and its close-ups and plans."""
    inner = path.parent.glob(f"{escape(path.stem)}-hex-*.gpkg")
    return [path, *(x for x in inner if (_card(x) or {}).get("parent"))]


def delete(folder: Folder, path: Path) -> list[Path]:
    """Move an atlas and its family into a box of their own under `deleted`, and return them."""
    if not path.is_file() or path.suffix != ".gpkg":
        raise GeohexError(f"{path}: there is no such atlas.")
    atlases = _family_of(path)
    with folder.claimed(path.stem, "", DELETED) as box:
        box.mkdir()
        _move([x for atlas in atlases for x in _files_of(atlas)], box)
    return atlases


def destroy(box: Path) -> None:
    """Remove for good all that was deleted together."""
    try:
        shutil.rmtree(box)
    except OSError as error:
        raise GeohexError(f"{box} cannot be removed: {error.strerror or error}.") from error


def restore(folder: Folder, box: Path) -> None:
    """Put back all that was deleted together."""
    if not box.is_dir():
        raise GeohexError("That atlas is no longer among the deleted.")
    if taken := [x.name for x in box.iterdir() if (folder.path / x.name).exists()]:
        raise GeohexError(f"The folder has another {taken[0]} now. Delete that one first.")
    _move([*box.iterdir()], folder.path)
    box.rmdir()


def _files_of(atlas: Path) -> list[Path]:
    """QGIS may have left edits in the `-wal`."""
    endings = (".gpkg", ".gpkg-wal", ".gpkg-shm", ".gpkg-journal", ".qgz")
    return [file for file in map(atlas.with_suffix, endings) if file.exists()]


def _move(files: list[Path], target: Path) -> None:
    """Move all of them, or none."""
    for number, file in enumerate(files):
        try:
            file.rename(target / file.name)
        except OSError as error:
            for moved in files[:number]:
                (target / moved.name).rename(moved)
            raise GeohexError(
                f"{file} cannot be moved: {error.strerror}. Close it in any other program."
            ) from error
