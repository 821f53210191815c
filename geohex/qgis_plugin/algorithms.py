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
    QgsProcessingParameterDefinition,
)

from . import loading, program
from .parameters import Option, option, parameter

PROGRAM_SETTING = "GEOHEX_PROGRAM"
ATLAS = option("atlas", "atlas", "Atlas, if not the one that is open", flag=None)

_FLAG = re.compile(r"(?<![\w-])--([a-z][a-z0-9-]*)")

Parameters = dict[str, Any]


class Command(QgsProcessingAlgorithm):
    """One geohex command. Its docstring is its help.

    QGIS prepares and finishes it on the main thread, which alone may touch the project.
    """

    command = ""
    title = ""
    options: tuple[Option, ...] = ()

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
        for one in self.options:
            made = parameter(one)
            made.setHelp(one.get("help", ""))
            if not one["common"]:
                made.setFlags(made.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
            self.addParameter(made)

    def given_flags(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        """Return the flags of the options that are set."""
        flags = []
        for one in self.options:
            if name := one.get("flag", one["name"]):
                flag = "--" + name.replace("_", "-")
                if one["kind"] != "flag":
                    flags += [
                        f"{flag}={v}" for v in self.values(one, parameters, context) if v.strip()
                    ]
                elif self.parameterAsBoolean(parameters, one["name"].upper(), context):
                    flags.append(flag)
        return flags

    def values(
        self, option: Option, parameters: Parameters, context: QgsProcessingContext
    ) -> list[str]:
        """Return what follows an option's flag, once for each time that it is given."""
        name = option["name"].upper()
        if option["kind"] == "choice":
            value = list(option["choices"])[self.parameterAsEnum(parameters, name, context)]
            return [] if value == option.get("default") else [value]
        text = self.parameterAsString(parameters, name, context)
        if option["kind"] == "whole":  # A script or a model may give 3 as 3.0.
            text = text.removesuffix(".0")
        is_list = option["kind"] == "text" and option.get("repeats")
        return text.replace(",", " ").split() if is_list else [text]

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
    options = (
        ATLAS,
        option("grow", "number", "Extend the map by (miles)", least=0),
        option("dry_run", "flag", "Only list what would change"),
    )

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        self.addOutput(QgsProcessingOutputFile("OUTPUT", "Atlas"))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        self.will_write(chosen_atlas(self, parameters, context), context)
        arguments = [str(self.atlas), *self.given_flags(parameters, context)]
        if "--dry-run" in arguments:
            self.atlas = None
        return arguments


class RunBatch(Command):
    """Builds each region of a batch file. The log lists the atlases that were written.

    Open the .qgz file beside an atlas to see it.
    """

    command = "batch"
    title = "Run batch"
    options = (
        option("config", "batch", "Batch file", flag=None),
        option("jobs", "whole", "Regions at once", least=1),
    )

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        config = Path(self.parameterAsFile(parameters, "CONFIG", context)).absolute()
        return [str(config), *self.given_flags(parameters, context)]
