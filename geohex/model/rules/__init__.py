"""The numbers of the game rules: the defaults, with the user's own on top."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from geohex.core.settings import read_toml, validate
from geohex.model.rules.model import Rules

__all__ = ["Rules", "load_rules"]


def load_rules(*overrides: str | dict[str, Any] | list[str | dict[str, Any]] | None) -> Rules:
    """Return the default rules under each override in turn: a TOML file, its contents, or several."""
    data, source = _defaults(), "rules"
    for override in [one for o in overrides for one in (o if isinstance(o, list) else [o])]:
        if isinstance(override, str):
            source, override = override, read_toml(override)
        data = _merged(data, _replacing(data, override or {}))
    return validate(Rules, data, source)


@cache
def _defaults() -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name in ("default.toml", "play.toml", "campaign.toml"):
        data = _merged(data, tomllib.loads(Path(__file__).with_name(name).read_text("utf-8")))
    return data


def _replacing(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Spell out `replace = true` in a table: every row that it had gets a weight of 0."""
    if not isinstance(tables := changes.get("tables"), dict):
        return changes
    spelt = dict(tables)
    for name, rows in tables.items():
        if isinstance(rows, dict) and isinstance(rows.get("replace"), bool):
            old = base["tables"].get(name, {}) if rows["replace"] else {}
            own = {row: value for row, value in rows.items() if row != "replace"}
            spelt[name] = {row: [0, "", words] for row, (*_, words) in old.items()} | own
    return changes | {"tables": spelt}


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }
