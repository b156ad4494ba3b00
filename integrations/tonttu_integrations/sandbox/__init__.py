"""The one place where a model's code runs. It never runs any without bubblewrap."""

import asyncio
import contextlib
import os
import shutil
from itertools import permutations
from pathlib import Path
from urllib.parse import quote

from tonttu.config.files import SECRETS
from tonttu.integration import ActionError, BadSetting, Caller, Risk, Role, Scope
from tonttu.ports.sandbox import SHARED, WORKSPACE, Exhibit, Job, Outcome, Sandbox

from . import usage
from .run import Run
from .settings import SCHEMA, Level, Settings
from .walls import CURE, NOBODY, Mount, Walls

__all__ = ["SCHEMA", "setup"]

MAX_RUNNING = 2
MAX_WAITING = 14


def _shared_folders(settings: Settings, config_dir: Path) -> dict[str, Path]:
    """With their links followed. None may give the configuration away."""
    folders = {name: Path(os.path.realpath(path)) for name, path in settings.folders.items()}
    private = config_dir.resolve(), (config_dir / SECRETS).resolve()
    for name, folder in folders.items():
        if any(one.is_relative_to(folder) or folder.is_relative_to(one) for one in private):
            raise BadSetting(
                f"The shared folder '{name}' overlaps the configuration folder or its secrets.",
                "Share a folder that lies beside them.",
            )
    # Code could put a link in the place of the inner one, and so choose what is shared next.
    for inner, outer in permutations(folders, 2):
        if folders[inner].is_relative_to(folders[outer]):
            raise BadSetting(f"The shared folder '{inner}' is within '{outer}'.", "Remove one.")
    return folders


class Bubblewrap:
    def __init__(self, scope: Scope, settings: Settings, folders: dict[str, Path]) -> None:
        self._scope = scope
        self._settings = settings
        self._folders = folders
        self._is_open = settings.level is Level.PERMISSIVE
        self._slots = asyncio.Semaphore(MAX_RUNNING)
        self._admitted = 0

    @property
    def role(self) -> Role:
        return self._settings.role

    @property
    def risk(self) -> Risk:
        return Risk.DANGEROUS if self._is_open else Risk.WRITE

    @property
    def surroundings(self) -> str:
        text = f"Files in {WORKSPACE} are kept."
        if shared := ", ".join(f"{SHARED}/{name}" for name in self._folders):
            text += f" {'Writable' if self._is_open else 'Read-only'}: {shared}."
        return text if self._is_open else f"{text} No network."

    async def run(self, job: Job, caller: Caller) -> Outcome:
        if self._admitted >= MAX_RUNNING + MAX_WAITING:
            raise ActionError(f"The sandbox is busy with {self._admitted} jobs.", "Try later.")
        self._admitted += 1
        try:
            async with self._slots:
                if self._scope.closed:
                    raise ActionError("The sandbox was closed.")
                exhibits = self._scope.find_all(Exhibit)
                workspace = await asyncio.to_thread(self._workspace, job, caller)
                walls = await asyncio.to_thread(self._walls, job, workspace, exhibits)
                return await Run(self._scope, walls, workspace, job).outcome()
        finally:
            self._admitted -= 1

    def _workspace(self, job: Job, caller: Caller) -> Path:
        """Each person has their own. Those who are not known share one with their role."""
        name = f"person-{quote(caller.person, safe='')}" if caller.person else f"any-{caller.role}"
        folder = self._scope.home.data_dir / "workspaces" / name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if os.geteuid() == 0:
                # Where there is no such user, the job will not start, and says why.
                with contextlib.suppress(OSError):
                    os.chown(folder, NOBODY, NOBODY)
            folder.chmod(0o755)  # a job may have locked itself out
        except OSError as error:
            raise ActionError(f"The workspace cannot be made: {error.strerror}.") from None
        if job.takes_space and usage.is_over(folder, self._settings.disk_mb << 20):
            raise ActionError(
                f"The workspace holds over {self._settings.disk_mb} MB, or an unreadable folder.",
                f"Delete from it, with files.delete or in {folder}.",
            )
        return folder

    def _walls(self, job: Job, workspace: Path, exhibits: list[Exhibit]) -> Walls:
        is_open = self._is_open and not job.contained
        mounts = [Mount(workspace, WORKSPACE, writable=True)]
        mounts += [Mount(one.folder, one.inside) for one in exhibits if one.folder.is_dir()]
        for name, folder in self._folders.items():
            if not folder.is_dir():
                raise ActionError(f"The shared folder {folder} is missing.", "Is it mounted?")
            mounts.append(Mount(folder, f"{SHARED}/{name}", is_open))
        return Walls(self._settings, self._scope.home.config_dir.resolve(), mounts, is_open)


async def setup(scope: Scope, config: Settings) -> None:
    folders = await asyncio.to_thread(_shared_folders, config, scope.home.config_dir)
    if not await asyncio.to_thread(shutil.which, "bwrap"):
        scope.notice("bubblewrap", "bubblewrap is not installed.", CURE)
    scope.provide(Sandbox, Bubblewrap(scope, config, folders))
