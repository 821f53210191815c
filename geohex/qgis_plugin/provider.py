"""The geohex entry in the Processing toolbox."""

from pathlib import Path
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsApplication, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithms import PROGRAM_SETTING, RebuildAtlas, RunBatch
from .build import BuildAtlas
from .play import FindRoute, HexKey


class Provider(QgsProcessingProvider):
    """The algorithms, and the setting that says where the geohex program is."""

    def id(self) -> str:
        return "geohex"

    def name(self) -> str:
        return "geohex"

    def icon(self) -> QIcon:
        return QIcon(str(Path(__file__).with_name("icon.svg")))

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        ProcessingConfig.addSetting(
            Setting(self.name(), PROGRAM_SETTING, "The geohex program", "", valuetype=Setting.FILE)
        )
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(PROGRAM_SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in (BuildAtlas, RebuildAtlas, RunBatch, HexKey, FindRoute):
            self.addAlgorithm(algorithm())


class Plugin:
    """Adds the provider and the Hex key button while the plugin is switched on."""

    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._provider = Provider()
        self._key: Any = None

    def initProcessing(self) -> None:
        if QgsApplication.processingRegistry().providerById(self._provider.id()) is None:
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        from .clicking import KeyOnClick  # Not there for qgis_process, which has no windows.

        self.initProcessing()
        self._key = KeyOnClick(self._iface, self._provider.icon())

    def unload(self) -> None:
        if self._key:
            self._key.remove()
        QgsApplication.processingRegistry().removeProvider("geohex")
