"""An atlas stores its rules whole. Defaults of 0.1.0 that have since been corrected are not the user's."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def without_superseded(rules: dict[str, Any]) -> dict[str, Any]:
    """Return rules without the rows and buildings that they hold only as a copy of 0.1.0's."""
    tables, settlement = rules.get("tables"), rules.get("settlement")
    if isinstance(tables, dict) and tables:
        old = _superseded()["tables"]
        tables = {name: _changed(rows, old.get(name, {})) for name, rows in tables.items()}
        rules = rules | {"tables": tables}
    if isinstance(settlement, dict) and "structures" in settlement:
        structures = _changed(settlement["structures"], _superseded()["structures"])
        rules = rules | {"settlement": settlement | {"structures": structures}}
    return rules


def _changed(given: Any, old: dict[str, Any]) -> Any:
    """Return the entries that differ from the old ones. A few picked by hand are all meant."""
    if not (isinstance(given, dict) and given.keys() >= old.keys()):
        return given
    return {name: value for name, value in given.items() if name not in old or value != old[name]}


@cache
def _superseded() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
