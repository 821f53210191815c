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
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
    QgsProcessingParameterPoint,
    QgsProcessingParameterString,
    QgsVectorLayer,
)

from . import loading
from .algorithms import ATLAS_FILES, Command, Parameters, chosen_atlas
from .inputs import LONLAT, crs_or_the_projects

SEASONS = ["summer", "autumn", "winter", "spring"]
_WAYS = [
    "foot",
    "horse",
    "wagon",
    "boat",
    "rowboat",
    "barge",
    "ketch",
    "galley",
    "cog",
    "sledge",
    "any",
]
_ROUTES = "my_routes"


class Question(Command):
    """A command that asks about places in an atlas, in a season."""

    places: tuple[tuple[str, str], ...] = ()

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        for name, title in self.places:
            self.addParameter(
                QgsProcessingParameterString(name, f"{title}: a town or a hex", optional=True)
            )
            self.addParameter(
                QgsProcessingParameterPoint(f"{name}_POINT", "Or a point", optional=True)
            )
        self.addParameter(QgsProcessingParameterEnum("SEASON", "Season", SEASONS, defaultValue=0))
        self.addParameter(QgsProcessingParameterNumber("SEED", "Seed of the dice", optional=True))
        self.addParameter(
            QgsProcessingParameterFile(
                "ATLAS", "Atlas, if not the one that is open", optional=True, fileFilter=ATLAS_FILES
            )
        )

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        flags = [f"--season={SEASONS[self.parameterAsEnum(parameters, 'SEASON', context)]}"]
        if seed := self.parameterAsString(parameters, "SEED", context):
            flags.append(f"--seed={seed}")
        places = [self._place(parameters, context, *place) for place in self.places]
        return [*flags, "--", str(chosen_atlas(self, parameters, context)), *places]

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
    places = (("HEX", "Where"),)

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        self.addParameter(QgsProcessingParameterBoolean("JSON", "As JSON, for a script", False))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        flags = ["--json"] if self.parameterAsBoolean(parameters, "JSON", context) else []
        return flags + super().arguments(parameters, context)


class FindRoute(Question):
    """Finds the best way between two places, and tells the journey day by day in the log.

    The way is added to the atlas's My routes layer, with a line for each day.
    """

    command = "route"
    title = "Find route"
    places = (("FROM", "From"), ("TO", "To"))

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        self.addParameter(QgsProcessingParameterEnum("BY", "By", _WAYS, defaultValue=0))
        for name, title, usual, least in (
            ("PACE", "Qhexes a day", 2, 1),
            ("PEOPLE", "People", 5, 1),
            ("LOAD", "Slots filled", 6, 0),
        ):
            self.addParameter(
                QgsProcessingParameterNumber(name, title, defaultValue=usual, minValue=least)
            )
        self.addParameter(QgsProcessingParameterBoolean("SAVE", "Draw it on the map", True))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        flags = [f"--by={_WAYS[self.parameterAsEnum(parameters, 'BY', context)]}"]
        for name in ("PACE", "PEOPLE", "LOAD"):
            flags.append(f"--{name.lower()}={self.parameterAsInt(parameters, name, context)}")
        if self.parameterAsBoolean(parameters, "SAVE", context):
            self.atlas = chosen_atlas(self, parameters, context)
            flags.append("--save")
        return flags + super().arguments(parameters, context)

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
