"""The public `Atlas`: a cover over a map that was built, or over a file, which it follows."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from geopandas import GeoDataFrame

from geohex.errors import GeohexError
from geohex.model import atlas as model
from geohex.model.frames import python_strings
from geohex.model.layers import Layers
from geohex.model.record import Record
from geohex.model.schema import LAYERS
from geohex.store.draft import Draft
from geohex.store.file import AtlasFile
from geohex.store.migration import with_estimates
from geohex.store.taken_names import with_inner_names, with_names_taken_in, with_stored_names

if TYPE_CHECKING:
    from geohex.geo.raster import Raster

PathLike = str | os.PathLike[str]


class _Loan(NamedTuple):
    """A layer of a file that the caller holds, and may change."""

    frame: GeoDataFrame
    as_lent: GeoDataFrame | None
    stored: GeoDataFrame | None

    @property
    def is_changed(self) -> bool:
        return not self.frame.equals(self.as_lent)


class Atlas:
    """A hex atlas. Each layer is a GeoDataFrame, reached as `atlas.hexes` or `atlas["hexes"]`.

    One that was opened follows its file, but for the layers that you have changed and not yet written.
    """

    def __init__(self, source: AtlasFile | Draft) -> None:
        self._file = None if isinstance(source, Draft) else source
        self._draft = source if isinstance(source, Draft) else None
        self._stored = with_stored_names(source.atlas) if isinstance(source, Draft) else None
        self._stamp: object = None
        self._loans: dict[str, _Loan] = {}
        self._now()

    @property
    def path(self) -> Path | None:
        """The file that it was opened from, or last written to if it was built."""
        return self._file.path if self._file else None

    @property
    def record(self) -> Record:
        return self._now().record

    @property
    def relief(self) -> "Raster | None":
        """Shaded relief as bytes: 1 is deep shadow, 128 level ground, 255 bright, 0 off the map."""
        return self._now().relief

    @property
    def layers(self) -> Layers:
        return self._with_changes().layers

    def __getitem__(self, name: str) -> GeoDataFrame:
        layers = self._now().layers
        if self._draft or not (name in layers or name in self._loans):
            return self._now()[name]
        loan, stored = self._loans.get(name), layers.get(name)
        if loan and _is_same(loan.stored, stored):
            self._loans[name] = loan._replace(stored=stored)
        elif not (loan and loan.is_changed):
            self._loans.pop(name, None)
            self._loans[name] = _Loan(layers[name].copy(), stored, stored)
        return self._loans[name].frame

    def __setitem__(self, name: str, layer: GeoDataFrame) -> None:
        """Add a layer of your own, or replace one. `write` saves it, and a rebuild keeps it."""
        layers = self._now().layers
        if self._draft:
            layers[name] = layer
        else:
            self._loans[name] = _Loan(layer, None, layers.get(name))

    def __getattr__(self, name: str) -> GeoDataFrame:
        if name.startswith("_") or not (
            name in LAYERS or name in self._loans or name in self._now().layers
        ):
            raise AttributeError(f"The atlas has no layer {name!r}")
        return self[name]

    def __repr__(self) -> str:
        return f"<Atlas {self.record.title!r}: {', '.join(self.layers)}>"

    def _repr_png_(self) -> bytes | None:
        from geohex.outputs.notebook import thumbnail

        return thumbnail(value_of(self))

    def plot(
        self, column: str | None = None, *, style: str = "terrain", ax: Any = None, **options: Any
    ) -> Any:
        """Draw the map, or colour the hexes by a `column`, and return the matplotlib axes.

        On the flat grid the axes are in the layers' coordinates, so any layer can be plotted on
        top. `options` go to `GeoDataFrame.plot`, or with no column to `imshow`.
        """
        from geohex.outputs.notebook import plot

        return plot(value_of(self), column, style, ax, options)

    @python_strings()
    def write(self, path: PathLike, *, force: bool = False) -> list[str]:
        """Write a styled GeoPackage and its QGIS project. Return what the user should know.

        Over an older atlas, the user's own work is kept. Any other file needs `force`.
        """
        from geohex.outputs.qgis.styled_atlas import save_map

        is_own = self._file and self._file.path == Path(path).resolve()
        file = self._file if self._file and is_own else AtlasFile(path)
        draft = self._as_built() if self._draft else self._as_opened(file, force)
        written = save_map(file, draft, force=force)
        if self._draft:
            basis = written.basis if draft.basis and draft.basis.path == file.path else draft.basis
            self._file, self._draft = file, replace(self._draft, basis=basis, patch=None, what=None)
        elif is_own:
            self._stamp = None
            self._loans = {
                name: _Loan(loan.frame, loan.frame.copy(), self._now().layers.get(name))
                for name, loan in self._loans.items()
                if not name.startswith("my_")  # Their row ids may be new.
            }
        return list(written.notes)

    def _now(self) -> model.Atlas:
        """Return what was built, or what the file holds now, under the file's names."""
        if self._file and not self._draft:
            stamp = self._file.stamp()
            if stamp != self._stamp and (stamp or not self._stored):
                self._stored, self._stamp = self._file.read_as_stored(), stamp
        assert self._stored
        return self._stored

    def _with_changes(self) -> model.Atlas:
        now = self._now()
        if self._draft:
            return with_names_taken_in(now, [x for x in now.layers if now.layers.is_loaded(x)])
        held = {
            x: self[x] for x, loan in [*self._loans.items()] if x in now.layers or loan.is_changed
        }
        return with_names_taken_in(replace(now, layers=now.layers | held), held)

    def _as_built(self) -> Draft:
        assert self._draft
        atlas, draft = self._with_changes(), self._draft
        return replace(
            draft,
            atlas=with_inner_names(atlas),
            patch=draft.patch if draft.patch is not None and self._is_unchanged() else None,
            spool=None if atlas.record.taken else draft.spool,
            own=[name for name in atlas.layers if name not in atlas.record.made],
        )

    def _is_unchanged(self) -> bool:
        """Tell whether the layers of a rebuild near an edit are still as it made them."""
        layers = self._now().layers
        return all(
            name in self.record.made and layers[name].equals(layers.as_stored(name))
            for name in filter(layers.is_loaded, layers)
        )

    def _as_opened(self, target: AtlasFile, force: bool) -> Draft:
        assert self._file
        is_own = target is self._file and target.path.exists()
        basis, atlas = target.basis() if is_own else None, self._with_changes()
        changed = [name for name, loan in self._loans.items() if loan.is_changed]
        for name in changed if is_own and not force else ():
            if not _is_same(self._loans[name].stored, self._now().layers.get(name)):
                raise GeohexError(
                    f"{target.path}: {name} was edited meanwhile, so nothing was written. Open it again."
                )
        own = [name for name in changed if name not in atlas.record.made]
        return Draft(with_inner_names(atlas), basis, own=own, is_opened=is_own)


AtlasOrPath = Atlas | PathLike


def _is_same(one: GeoDataFrame | None, other: GeoDataFrame | None) -> bool:
    return one is other or (one is not None and one.equals(other))


def open(atlas: AtlasOrPath) -> Atlas:
    """Open an atlas. Each layer is read when it is first used, and follows the file from then on."""
    if isinstance(atlas, Atlas):
        return atlas
    if isinstance(atlas, model.Atlas):  # As a plug-in is given it.
        return Atlas(Draft(atlas))
    if not isinstance(atlas, str | os.PathLike):
        raise GeohexError(f"Give an atlas or the path of one, not a {type(atlas).__name__}.")
    return Atlas(AtlasFile(atlas))


def value_of(atlas: Atlas) -> model.Atlas:
    """Return an atlas as play and maps read it, with any changes made in Python."""
    return with_estimates(with_inner_names(atlas._with_changes()))


def is_in_memory(atlas: Atlas) -> bool:
    """Tell whether it may hold anything that its file does not."""
    return bool(atlas._draft) or any(loan.is_changed for loan in atlas._loans.values())


def file_of(atlas: Atlas, *, to_write: bool = False) -> AtlasFile:
    """Return the file in which an atlas's edits are kept. Once one is, a built atlas follows it too."""
    if atlas._file is None:
        raise GeohexError("This atlas has no file to keep that in. Write it first.")
    if to_write:
        if atlas._draft:
            atlas._draft, atlas._stored = None, None
        atlas._stamp = None
    return atlas._file
