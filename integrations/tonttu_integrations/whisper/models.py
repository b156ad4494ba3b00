"""From the `model:` setting to a folder that CTranslate2 can load."""

import contextlib
import re
from hashlib import sha256
from pathlib import Path

import filelock
import orjson
import platformdirs

from tonttu.kernel.errors import BadSetting, NotReady
from tonttu.voice.downloads import Missing, cached, download, tell_step

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_TRANSFORMERS = ("config.json", "tokenizer.json", "preprocessor_config.json", "model.safetensors")
_CURE = "Name a model on the hub, such as openai/whisper-base, or a folder that holds one."


def prepare(model: str, config_dir: Path) -> Path:
    folder = config_dir / Path(model).expanduser()
    if model and folder.is_dir():
        return _from_folder(folder)
    if not _HUB_NAME.fullmatch(model):
        raise BadSetting(f"There is no folder {folder}.", _CURE)
    return _from_hub(model)


def _from_folder(folder: Path) -> Path:
    native = (folder / "model.bin").is_file()
    for name in ("config.json", "tokenizer.json") if native else _TRANSFORMERS:
        if not (folder / name).is_file():
            raise BadSetting(f"{folder} has no {name}.", _CURE)
    if native:
        return folder
    weights = (folder / "model.safetensors").stat()
    version = f"{folder.resolve()} {weights.st_size} {weights.st_mtime_ns}"
    return _converted(folder, _place(sha256(version.encode()).hexdigest()[:16]))


def _from_hub(name: str) -> Path:
    target = _place(name.replace("/", "--"))
    if target.is_dir():
        return target
    # The weights come last, so with them the rest is there too.
    if weights := cached(name, "model.bin"):
        return weights.parent
    if "model_type" in orjson.loads(download(name, "config.json").read_bytes()):
        files = [download(name, file) for file in _TRANSFORMERS]
        return _converted(files[-1].parent, target)
    download(name, "tokenizer.json")
    for file in ("vocabulary.json", "vocabulary.txt", "preprocessor_config.json"):
        with contextlib.suppress(Missing):
            download(name, file)
    return download(name, "model.bin").parent


def _place(name: str) -> Path:
    return platformdirs.user_cache_path("tonttu") / "whisper" / name


def _converted(source: Path, target: Path) -> Path:
    """The target appears whole or not at all, though two hubs convert at once or one is killed."""
    if target.is_dir():
        return target
    from .convert import convert

    tell_step("Converting the model.")
    unfinished = target.with_name(f"{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{target}.lock"):
            if not target.is_dir():
                unfinished.mkdir(exist_ok=True)
                convert(source, unfinished)
                unfinished.rename(target)
    except OSError as error:
        raise NotReady(f"Cannot write the model to {target}: {error.strerror}.") from None
    except Exception as error:  # safetensors and tokenizers raise nothing narrower
        raise BadSetting(f"{source} is no Whisper that can be converted: {error}.", _CURE) from None
    return target
