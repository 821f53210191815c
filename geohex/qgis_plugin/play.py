"""The algorithms of play: a hex's key, and a route."""

from __future__ import annotations

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsLineSymbol,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsVectorLayer,
)

from . import loading
from .algorithms import ATLAS, Command, Parameters, chosen_atlas
from .inputs import LONLAT, crs_or_the_projects
from .parameters import Option, option

SEASONS = ["summer", "autumn", "winter", "spring"]
_WAYS = "foot horse wagon boat rowboat barge ketch galley cog sledge any"
_ROUTES = "my_routes"


def _question(**places: str) -> tuple[Option, ...]:
    """Return the options that ask about some places, each with its title, in a season."""
    asked = []
    for name, title in places.items():
        asked.append(option(name, "text", f"{title}: a town or a hex", flag=None, title=title))
        asked.append(option(f"{name}_point", "point", "Or a point", flag=None))
    season = option("season", "choice", "Season", choices={name: name for name in SEASONS})
    return (*asked, season, option("seed", "whole", "Seed of the dice"), ATLAS)


class Question(Command):
    """A command that asks about places in an atlas, in a season."""

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        atlas, flags = (
            chosen_atlas(self, parameters, context),
            self.given_flags(parameters, context),
        )
        self.atlas = atlas if "--save" in flags else None
        asked = [(one["name"].upper(), one["title"]) for one in self.options if "title" in one]
        return [*flags, "--", str(atlas), *(self._place(parameters, context, *at) for at in asked)]

    def _place(
        self, parameters: Parameters, context: QgsProcessingContext, name: str, title: str
    ) -> str:
        if text := self.parameterAsString(parameters, name, context).strip():
            return text
        if not parameters.get(f"{name}_POINT"):
            raise QgsProcessingException(f"{title}: give a town, a hex number or a point.")
        crs = self.parameterAsPointCrs(parameters, f"{name}_POINT", context)
        to_lonlat = QgsCoordinateTransform(
            crs_or_the_projects(crs, context),
            QgsCoordinateReferenceSystem(LONLAT),
            context.transformContext(),
        )
        try:
            point = to_lonlat.transform(self.parameterAsPoint(parameters, f"{name}_POINT", context))
        except QgsCsException as error:
            raise QgsProcessingException(f"{title}: that point is off the globe.") from error
        return f"{point.y():.5f},{point.x():.5f}"


class HexKey(Question):
    """Tells what is in a hex, and rolls its weather and its living things.

    The Hex key button on the toolbar does the same for each hex that you click.
    """

    command = "show"
    title = "Hex key"
    options = (*_question(hex="Where"), option("json", "flag", "As JSON, for a script"))


class FindRoute(Question):
    """Finds the best way between two places, and tells the journey day by day in the log.

    The way is added to the atlas's My routes layer, with a line for each day.
    """

    command = "route"
    title = "Find route"
    options = (
        *_question(**{"from": "From", "to": "To"}),
        option("by", "choice", "By", choices={way: way for way in _WAYS.split()}),
        option("pace", "whole", "Qhexes a day", usual=2, least=1),
        option("people", "whole", "People", usual=5, least=1),
        option("load", "whole", "Slots filled", usual=6, least=0),
        option("save", "flag", "Draw it on the map", usual=True),
    )

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        results, project = super().postProcessAlgorithm(context, feedback), context.project()
        if not (results and self.atlas and project):
            return results
        if not any(_ROUTES in x.source() for x in loading.layers_from(project, self.atlas)):
            layer = QgsVectorLayer(f"{self.atlas}|layername={_ROUTES}", "My routes", "ogr")
            if layer.isValid():
                pen = QgsLineSymbol.createSimple({"color": "#8a2bb0", "width": "0.9"})
                layer.renderer().setSymbol(pen)
                project.layerTreeRoot().insertLayer(0, project.addMapLayer(layer, False))
        return results
