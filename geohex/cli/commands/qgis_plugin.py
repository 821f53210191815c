"""geohex qgis-plugin"""

from pathlib import Path
from typing import Annotated

import typer


def install(
    profile: Annotated[
        str | None, typer.Option(help="A QGIS profile's name or folder, if not the usual one.")
    ] = None,
) -> None:
    """Put the plugin in your QGIS profile and switch it on."""
    from geohex.outputs.qgis.install import find_profiles, install

    for folder in find_profiles(profile):
        print(f"Installed the plugin in {install(folder)}")
    print("Restart QGIS, and find geohex under Processing > Toolbox.")


def pack(
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "geohex-qgis.zip"
    ),
) -> None:
    """Make the file for QGIS's plugin manager."""
    from geohex.outputs.qgis.install import write_zip

    write_zip(output)
    print(f"Wrote {output}. In QGIS: Plugins > Manage and Install Plugins > Install from ZIP.")


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Install the QGIS plugin, or pack it as a zip.")
    group.command("install")(install)
    group.command("zip")(pack)
    app.add_typer(group, name="qgis-plugin")
