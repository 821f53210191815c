"""The saved days of a party, as a journal in Markdown."""

import os
from pathlib import Path

from geohex.core.names import fold
from geohex.errors import GeohexError, did_you_mean
from geohex.model.atlas import Atlas
from geohex.outputs.gazetteer import escaped
from geohex.outputs.targets import check_output, write_text
from geohex.play.campaign.calendar import in_words, parse_date
from geohex.play.campaign.saved_journeys import players_lines
from geohex.play.results import Journal, JournalDay
from geohex.play.rows import Facts, plain_rows


def journal(
    atlas: Atlas,
    output: str | os.PathLike[str] | None = None,
    *,
    party: str | None = None,
    players: bool = False,
) -> Journal:
    """Return the days that a party has played, and write their `markdown` to an `output` file.

    For the `players` it holds no dice, and only the hexes that they thought they were in.
    """
    log = atlas["my_log"]
    rows = [x | {"row": n} for n, x in zip(log.index, plain_rows(log, "my_log"), strict=True)]
    rows = [row for row in rows if all(row.get(column) for column in ("party", "day", "date"))]
    names = list(dict.fromkeys(row["party"] for row in reversed(rows)))
    in_play = set(atlas["my_party"]["name"].dropna())
    names.sort(key=lambda name: name not in in_play)
    name = next((x for x in names if party is None or fold(x) == fold(party)), None)
    if name is None:
        whose = f' by "{party}"' if party else ""
        cure = did_you_mean(party or "", names) or " Give a route `play` DAYS first."
        raise GeohexError(f"No day has been played{whose}.{cure}")
    days: list[JournalDay] = []
    for entry in (_entry(row, players) for row in rows if row["party"] == name):
        if days and (days[-1]["day"], days[-1]["date"]) == (entry["day"], entry["date"]):
            days[-1]["lines"] += entry["lines"]  # A deal shares its day with the journey.
        else:
            days.append(entry)
    lines = [f"# {escaped(name)}: a journal"]
    for day in days:
        lines += ["", f"## Day {day['day']}, {in_words(day['date'])}", ""]
        lines += [
            f"{'  ' if x.startswith(' ') else ''}- {escaped(x.strip())}" for x in day["lines"]
        ]
    markdown = "\n".join(lines) + "\n"
    if output is not None:
        check_output(Path(output), (".md",), "A journal")
        write_text(Path(output), markdown)
    return {"party": name, "days": days, "markdown": markdown}


def _entry(row: Facts, players: bool) -> JournalDay:
    """The game master's is the stored text, which they may have added to."""
    try:
        parse_date(row["date"])
    except GeohexError as error:
        raise GeohexError(f"my_log row {row['row']}: {error}") from None
    lines = (row["text"] or "").splitlines()
    if players:
        lines = players_lines(row["details"])
    return {"day": row["day"], "date": row["date"], "lines": [line for line in lines if line]}
