"""The algorithms that work on existing files, and what all the algorithms share."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputFile,
    QgsProcessingOutputString,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterFile,
    QgsProcessingParameterNumber,
)

from . import loading, program

PROGRAM_SETTING = "GEOHEX_PROGRAM"
ATLAS_FILES = "GeoPackage (*.gpkg)"

_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z0-9-]*)")

Parameters = dict[str, Any]


class Command(QgsProcessingAlgorithm):
    """One geohex command. Its docstring is its help.

    QGIS prepares and finishes it on the main thread, which alone may touch the project.
    """

    command = ""
    title = ""

    def __init__(self) -> None:
        super().__init__()
        self._command_line: list[str] = []
        self._results: dict[str, str] = {}
        self._refusal = ""
        self.atlas: Path | None = None
        """The atlas that the command writes, to be shown afterwards."""

    def name(self) -> str:
        return self.command

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        paragraphs = (self.__doc__ or "").split("\n\n")
        return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    def createInstance(self) -> Command:
        return type(self)()

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        self.addOutput(QgsProcessingOutputString("REPORT", "What geohex said"))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        """Return what follows the command's name."""
        raise NotImplementedError

    def in_own_words(self, text: str) -> str:
        """Return what the program said, with each flag called as the dialog calls it."""

        def label(flag: re.Match[str]) -> str:
            parameter = self.parameterDefinition(flag[1].upper().replace("-", "_"))
            if parameter is None:
                return flag[0]
            return f"“{re.split(r'[,(]', parameter.description())[0].strip()}”"

        return _FLAG.sub(label, text)

    def will_write(self, atlas: Path, context: QgsProcessingContext) -> None:
        """Note the atlas to show afterwards, and refuse if QGIS holds unsaved edits to it."""
        if context.project() and (names := loading.unsaved(context.project(), atlas)):
            raise QgsProcessingException(
                f"{', '.join(names)} has edits that are not saved. "
                "Choose Layer > Save Layer Edits, and run this again."
            )
        self.atlas = atlas

    def prepareAlgorithm(
        self, parameters: Parameters, context: QgsProcessingContext, _: QgsProcessingFeedback
    ) -> bool:
        try:
            start = program.find_program(ProcessingConfig.getSetting(PROGRAM_SETTING) or "")
            self._command_line = [*start, self.command, *self.arguments(parameters, context)]
        except QgsProcessingException as error:
            # Raised here, it would reach the user as "There were errors executing the algorithm".
            self._refusal = self.in_own_words(str(error))
        return True

    def processAlgorithm(
        self, _: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        if self._refusal:
            raise QgsProcessingException(self._refusal)
        report = program.run(self._command_line, feedback, self.in_own_words)
        if report is not None:
            self._results = {"REPORT": report} | ({"OUTPUT": str(self.atlas)} if self.atlas else {})
        return self._results

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        project = context.project()
        if self._results and self.atlas and project:
            for remark in loading.show(project, self.atlas):
                feedback.pushInfo(remark)
        return self._results


def chosen_atlas(command: Command, parameters: Parameters, context: QgsProcessingContext) -> Path:
    """Return the file of the ATLAS parameter, or else the one atlas that is open."""
    if named := command.parameterAsFile(parameters, "ATLAS", context):
        return Path(named).absolute()
    atlases = loading.open_atlases(context.project()) if context.project() else set()
    if len(atlases) != 1:
        raise QgsProcessingException(f"{len(atlases)} atlases are open. Choose the file.")
    return atlases.pop()


class RebuildAtlas(Command):
    """Applies the rules again, with what you have drawn in My places, My roads and My hexes.

    Save your edits first. They are never changed, and every hex keeps its number.
    """

    command = "rebuild"
    title = "Rebuild with my edits"

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        self.addParameter(
            QgsProcessingParameterFile(
                "ATLAS", "Atlas, if not the one that is open", optional=True, fileFilter=ATLAS_FILES
            )
        )
        miles, label = QgsProcessingParameterNumber.Type.Double, "Extend the map by (miles)"
        self.addParameter(
            QgsProcessingParameterNumber("GROW", label, miles, optional=True, minValue=0)
        )
        self.addParameter(
            QgsProcessingParameterBoolean("DRY_RUN", "Only list what would change", False)
        )
        self.addOutput(QgsProcessingOutputFile("OUTPUT", "Atlas"))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        self.will_write(chosen_atlas(self, parameters, context), context)
        arguments = [str(self.atlas)]
        if miles := self.parameterAsDouble(parameters, "GROW", context):
            arguments.append(f"--grow={miles}")
        if self.parameterAsBoolean(parameters, "DRY_RUN", context):
            arguments.append("--dry-run")
            self.atlas = None
        return arguments


class RunBatch(Command):
    """Builds each region of a batch file. The log lists the atlases that were written.

    Open the .qgz file beside an atlas to see it.
    """

    command = "batch"
    title = "Run batch"

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        self.addParameter(
            QgsProcessingParameterFile("CONFIG", "Batch file", fileFilter="Batch file (*.toml)")
        )
        self.addParameter(
            QgsProcessingParameterNumber("JOBS", "Regions at once", optional=True, minValue=1)
        )

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        config = Path(self.parameterAsFile(parameters, "CONFIG", context)).absolute()
        jobs = self.parameterAsInt(parameters, "JOBS", context)
        return [str(config), *([f"--jobs={jobs}"] if jobs else [])]
