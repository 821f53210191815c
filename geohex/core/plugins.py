"""Functions that other packages offer through entry points.

A name is only ever looked up among those installed, so naming one cannot run any other code.
"""

from typing import Any

from geohex.errors import GeohexError


def installed(group: str) -> list[str]:
    """Return the names in a group, such as `geohex.exporters`. None of them is imported."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group=group).names)


def run_plugin(group: str, name: str, *arguments: object) -> Any:
    """Call an installed plug-in. Its failure is reported as its own, not as a bug in geohex."""
    from importlib.metadata import entry_points

    entry = entry_points(group=group)[name]
    try:
        return entry.load()(*arguments)
    except GeohexError:
        raise
    except Exception as error:
        raise GeohexError(
            f"The plug-in {name} ({entry.value}) failed with {error!r}. Tell its author."
        ) from error
