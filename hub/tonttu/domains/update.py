"""Whether newer firmware is to be had. The state is `on` if so."""

import re
from enum import IntFlag

from tonttu.config import values
from tonttu.domains._base import ALWAYS, Data, Declared, check_feature, command
from tonttu.domains._stamped import Remembering
from tonttu.kernel.actions import Risk
from tonttu.kernel.caller import Role
from tonttu.kernel.errors import InvalidCall

_VERSION = re.compile(
    r"[vV]?(\d{1,20}(?:\.\d{1,20})*)(?:[-._]?(dev|alpha|beta|rc|a|b)[-._]?(\d{0,20}))?"
)
_STAGES = {"dev": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "rc": 3, None: 4}


class UpdateFeature(IntFlag):
    INSTALL = 1
    SPECIFIC_VERSION = 2
    PROGRESS = 4
    BACKUP = 8


class Update(Remembering, Declared):
    """A subclass may have `install()`, which by its features takes `version` and `backup`."""

    domain = "update"
    features: int = 0
    CHANGING = dict.fromkeys(
        (
            "auto_update",
            "display_precision",
            "installed_version",
            "in_progress",
            "latest_version",
            "release_summary",
            "release_url",
            "skipped_version",
            "title",
        ),
        ALWAYS,
    )

    installed_version: str | None = None
    latest_version: str | None = None
    title: str | None = None
    release_summary: str | None = None
    release_url: str | None = None
    auto_update = False
    in_progress = False
    update_percentage: float | None = None
    display_precision = 0

    _skipped: str | None = None

    def added(self) -> None:
        self._skipped = self.recall()

    @property
    def skipped_version(self) -> str | None:
        waiting = self._skipped == self.latest_version != self.installed_version
        return self._skipped if waiting else None

    @property
    def state(self) -> str | None:
        latest, installed = self.latest_version, self.installed_version
        if latest is None or installed is None:
            return None
        return "on" if latest != self._skipped and _is_newer(latest, installed) else "off"

    def attributes(self) -> Data:
        percentage = self.update_percentage if self.in_progress else None
        return super().attributes() | {"update_percentage": percentage}

    def skip(self) -> None:
        _check_waiting(self)
        self._set_skipped(self.latest_version)

    def clear_skipped(self) -> None:
        self._set_skipped(None)

    def _set_skipped(self, version: str | None) -> None:
        if self.auto_update:
            raise InvalidCall(f"{self.entity_id} updates itself, so nothing can be skipped.")
        self._skipped = version
        self.remember(version)
        self.write()


def _rank(version: str) -> tuple[list[int], int, int] | None:
    if not (parts := _VERSION.fullmatch(version.strip().partition("+")[0])):
        return None
    release = [int(part) for part in parts[1].split(".")]
    return release + [0] * (8 - len(release)), _STAGES[parts[2]], int(parts[3] or 0)


def _is_newer(latest: str, installed: str) -> bool:
    """Of two versions that have no order, the one on offer counts as newer."""
    new, old = _rank(latest), _rank(installed)
    return new > old if new and old else latest != installed


def _check_waiting(update: Update) -> None:
    if update.latest_version in (None, update.installed_version):
        raise InvalidCall(f"{update.entity_id} has no update waiting.")


def _check_install(update: Update, data: Data) -> None:
    if "version" in data:
        check_feature(update, UpdateFeature.SPECIFIC_VERSION, "installing a given version")
    else:
        _check_waiting(update)
    if data.get("backup"):
        check_feature(update, UpdateFeature.BACKUP, "a backup")
    else:
        data.pop("backup", None)
    if update.in_progress:
        raise InvalidCall(f"{update.entity_id} is already being updated.")


ACTIONS = (
    command(
        "update.install",
        "Install new firmware.",
        {"version": values.string, "backup": values.boolean},
        features=UpdateFeature.INSTALL,
        risk=Risk.DANGEROUS,
        check=_check_install,
    ),
    command("update.skip", "Stop offering the version that is waiting.", role=Role.ADULT),
    command("update.clear_skipped", "Offer a skipped version again.", role=Role.ADULT),
)
