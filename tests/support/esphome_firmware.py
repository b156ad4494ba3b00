"""Builds ESPHome's real firmware for its `host` platform, with g++ in place of PlatformIO.

`TONTTU_ESPHOME` names the `esphome` program, if that is not on the PATH. The build has only what
is in ESPHome's own package, and so no encryption.
"""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import platformdirs
import pytest

_SETTINGS = Path(__file__).parent.parent / "esphome" / "bench.yaml"
_FLAGS = ("-std=gnu++20", "-w", "-DUSE_HOST", "-DESPHOME_LOG_LEVEL=ESPHOME_LOG_LEVEL_DEBUG")


def _run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def build():
    """The program's path. It is kept in the user's cache, for a build takes minutes."""
    esphome = os.environ.get("TONTTU_ESPHOME") or shutil.which("esphome")
    if not (esphome and shutil.which("g++")):
        pytest.skip("needs g++, and ESPHome in an environment of its own: uv tool install esphome")
    digest = hashlib.sha256(_run(esphome, "version").encode() + _SETTINGS.read_bytes())
    folder = platformdirs.user_cache_path("tonttu-tests") / f"esphome-{digest.hexdigest()[:12]}"
    if not (folder / "bench").exists():
        folder.mkdir(parents=True, exist_ok=True)
        _run(esphome, "compile", "--only-generate", shutil.copy(_SETTINGS, folder), cwd=folder)
        source = folder / ".esphome/build/bench/src"
        files = sorted(source.rglob("*.cpp"))
        _run("nice", "g++", *_FLAGS, f"-I{source}", *files, "-o", folder / "bench")
    return folder / "bench"
