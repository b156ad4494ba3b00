"""Finds integrations. Manifests are data; code is imported only for what is configured."""

import importlib
import importlib.metadata
import importlib.util
import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from types import ModuleType

import voluptuous as vol
import yaml

from tonttu.kernel.errors import BadSetting
from tonttu.kernel.explain import Fields, explain_all

BUILT_IN = "tonttu_integrations"
ENTRY_POINTS = "tonttu.integrations"

_LOG = logging.getLogger(__name__)


class Shape(StrEnum):
    """How a section of the YAML divides into instances."""

    SINGLE = "single"
    KEYED = "keyed"
    LIST = "list"


_NAMES = vol.All([str], vol.Coerce(tuple))
_MANIFEST = Fields(
    {
        vol.Required("name"): str,
        vol.Required("description"): str,
        "instances": vol.Coerce(Shape),
        "always": bool,
        "status": bool,
        "steady": bool,
        "essential": bool,
        "aliases": _NAMES,
        "wrappers": _NAMES,
        "provides": _NAMES,
        "requires": _NAMES,
        "zeroconf": _NAMES,
    }
)


@dataclass(frozen=True, slots=True)
class Manifest:
    name: str
    description: str
    instances: Shape = Shape.SINGLE
    always: bool = False
    """Loaded even when the YAML does not name it."""
    status: bool = True
    """Whether each instance gets a status entity."""
    steady: bool = False
    """It keeps nothing from `scope.home`, so a new language or time zone need not restart it."""
    essential: bool = False
    """Turning it off would lock people out, so a wrong key is reported and left out instead."""
    aliases: tuple[str, ...] = ()
    """Home Assistant's keys for the same thing. They load it; what stands under them is unused."""
    wrappers: tuple[str, ...] = ()
    """Keys under which its instances may stand, as in a file that other programs read too."""
    provides: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    zeroconf: tuple[str, ...] = ()


class Integration:
    def __init__(self, domain: str, folder: Path, module_name: str) -> None:
        self.domain = domain
        self.folder = folder
        self._module_name = module_name

    @cached_property
    def manifest(self) -> Manifest:
        path = self.folder / "manifest.yaml"
        try:
            return Manifest(**_MANIFEST(yaml.load(path.read_bytes(), yaml.CSafeLoader)))
        except (OSError, yaml.YAMLError) as error:
            raise BadSetting(f"{path} cannot be read: {' '.join(str(error).split())}.") from None
        except vol.Invalid as error:
            raise BadSetting(f"{path}: {explain_all(error)}") from None

    @cached_property
    def module(self) -> ModuleType:
        try:
            return self._import()
        except Exception as error:
            _LOG.debug("Importing %s failed", self.domain, exc_info=True)
            cause = f"{type(error).__name__}: {error}"
            raise BadSetting(f"The integration '{self.domain}' cannot load. {cause}.") from error

    def _import(self) -> ModuleType:
        if not self._module_name.startswith("_tonttu_local_"):
            return importlib.import_module(self._module_name)
        spec = importlib.util.spec_from_file_location(
            self._module_name, self.folder / "__init__.py"
        )
        assert spec
        assert spec.loader
        module = sys.modules[self._module_name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module


class Loader:
    """Ours come first, then installed packages, then the configuration's `integrations/`."""

    def __init__(self, config_dir: Path) -> None:
        self._local = config_dir / "integrations"
        self._found: dict[str, Integration] = {}
        self._packages_read = False
        for folder in _folders(_package_folder(BUILT_IN)):
            self._found[folder.name] = Integration(folder.name, folder, f"{BUILT_IN}.{folder.name}")
        self.built_in = tuple(self._found.values())

    def get(self, domain: str) -> Integration | None:
        if domain not in self._found:
            self._find_others()
        return self._found.get(domain)

    def __iter__(self) -> Iterator[Integration]:
        """Those with a manifest that can be read."""
        self._find_others()
        for integration in list(self._found.values()):
            try:
                integration.manifest  # noqa: B018
            except BadSetting:
                continue
            yield integration

    def _find_others(self) -> None:
        if not self._packages_read:  # slow, and seldom needed
            self._packages_read = True
            for entry in importlib.metadata.entry_points(group=ENTRY_POINTS):
                try:
                    found = Integration(entry.name, _package_folder(entry.module), entry.module)
                except ImportError as error:
                    _LOG.error("The installed integration '%s' is broken: %s", entry.name, error)
                else:
                    self._found.setdefault(entry.name, found)
        for folder in _folders(self._local):
            module_name = f"_tonttu_local_{sha256(bytes(folder)).hexdigest()[:8]}_{folder.name}"
            self._found.setdefault(folder.name, Integration(folder.name, folder, module_name))


def _package_folder(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    if spec is None or not spec.submodule_search_locations:
        raise ImportError(f"{name} is not a package")
    return Path(spec.submodule_search_locations[0])


def _folders(parent: Path) -> list[Path]:
    return sorted(manifest.parent for manifest in parent.glob("*/manifest.yaml"))
