"""One region of a batch, and how it ended."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import geohex
from geohex.batch.stamp import stamp
from geohex.core.progress import Progress, silent
from geohex.errors import GeohexError
from geohex.geo.grids.tiling import GridFacts
from geohex.model.options import BuildOptions
from geohex.pipeline.pieces.workers import Workers
from geohex.store.draft import Draft


@dataclass(frozen=True)
class Outcome:
    """How a job ended. `notes` say why it failed, or what to beware of in its atlas."""

    status: Literal["built", "up to date", "failed", "not finished"]
    notes: tuple[str, ...] = ()
    hexes: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Job:
    """An atlas to build. `fingerprint` changes with anything that would change the atlas."""

    name: str
    options: BuildOptions
    output: Path
    force: bool
    fingerprint: str
    preview: Path | None = None
    grid: GridFacts | None = None
    """The grid of its neighbours, which it takes if it is a new map."""
    parts: tuple[BuildOptions, ...] = ()
    """For `merge`, the regions that it is made of."""
    warnings: tuple[str, ...] = ()

    @property
    def all_options(self) -> BuildOptions:
        """With every option given, so that one taken out of the batch file goes back to its default."""
        return BuildOptions(**self.options.model_dump())

    def build(self, progress: Progress = silent) -> Draft:
        from geohex.pipeline.request import build_atlas

        over = None if self.force else self.output
        alone = Workers(1)  # The batch has a job for each core.
        return build_atlas(
            self.all_options, over, progress, alone, grid=self.grid, parts=self.parts
        )

    def finish(self, get_draft: Callable[[], Draft], started: float) -> Outcome:
        """Write the atlas. Whatever goes wrong is this job's outcome, and no other's."""
        try:
            atlas = geohex.Atlas(get_draft())
            notes = atlas.write(self.output, force=self.force)
            if self.preview:
                notes += geohex.render(self.output, self.preview)["warnings"]
            stamp(self.output, self.fingerprint)
        except GeohexError as error:
            return Outcome("failed", (str(error),))
        except MemoryError:
            return Outcome("failed", ("It ran out of memory. Try fewer `jobs`.",))
        except Exception as error:
            traceback.print_exc()
            return Outcome("failed", (f"A bug in geohex: {error!r}",))
        notes = [*self.warnings, *atlas.record.warnings, *notes]
        return Outcome("built", tuple(notes), len(atlas.hexes), time.monotonic() - started)
