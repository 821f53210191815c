"""What a build has to tell its user."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from geohex.errors import GeohexError


@dataclass(frozen=True)
class Remarks:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    """Notes of what was not found in this piece. They hold if every piece of the map has them."""
    lacking: list[str] = field(default_factory=list)
    """The same, for errors."""

    def refuse_lacking(self) -> None:
        for message in self.lacking:
            raise GeohexError(message)


def of_whole_map(pieces: Sequence[Remarks]) -> Remarks:
    """Return the remarks that hold for the map of these pieces, or raise its first error."""
    first = pieces[0]
    Remarks(
        lacking=[t for t in first.lacking if all(t in p.lacking for p in pieces)]
    ).refuse_lacking()
    missed = [text for text in first.missed if all(text in piece.missed for piece in pieces)]
    notes = [*missed, *(text for piece in pieces for text in piece.notes)]
    warnings = (text for piece in pieces for text in piece.warnings)
    return Remarks([*dict.fromkeys(notes)], [*dict.fromkeys(warnings)])
