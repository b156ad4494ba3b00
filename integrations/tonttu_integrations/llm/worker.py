"""The child process around a GGUF file: llama.cpp's own server, on a Unix socket."""

import signal
from pathlib import Path
from typing import Any

from tonttu.kernel.errors import BadSetting
from tonttu.kernel.process import tell_parent
from tonttu.voice.downloads import download, tell_step
from tonttu.voice.worker import prepare, threads

from .settings import HUB

_ERRORS_ONLY = 1
_EMBEDDING_TOKENS = 2048


def _find(name: str) -> Path:
    if name.startswith(HUB):
        owner, repository, file = name.removeprefix(HUB).split("/", 2)
        path = download(f"{owner}/{repository}", file)
    else:
        path = Path(name)
    try:
        with path.open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        raise BadSetting(f"Cannot read {path}: {error.strerror}.") from None
    if magic != b"GGUF":
        raise BadSetting(f"{path} is not a GGUF file.", "Download it again, then reload.")
    return path


def load(settings: Any) -> object:
    try:
        import xllamacpp
    except ModuleNotFoundError:
        cure = "Run 'pip install xllamacpp' in Tonttu's environment, then restart."
        raise BadSetting("A local model needs the extra 'gguf'.", cure) from None
    path = _find(settings["gguf"])
    if not settings["socket"]:
        return None
    tell_step(f"Loading {path.name}.")
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames = [settings["socket"]]
    params.n_ctx, params.n_parallel = settings["context_size"], 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads()
    params.cache_ram_mib = 0  # by default it keeps up to 8 GB of old prompts
    params.ui, params.verbosity = False, _ERRORS_ONLY
    if settings["embedding"]:
        params.embedding = True
        params.n_batch = params.n_ubatch = min(params.n_ctx, _EMBEDDING_TOKENS)
    try:
        return xllamacpp.Server(params)
    except RuntimeError:
        cure = "It may be cut short, of too new a kind, or too large for the memory: see the log."
        raise BadSetting(f"llama.cpp cannot load {path}.", cure) from None


if __name__ == "__main__":
    server = prepare(load)  # it serves from threads of its own, for as long as it is referred to
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    tell_parent("ready")
    while True:
        signal.pause()
