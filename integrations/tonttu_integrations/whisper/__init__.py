"""Whisper, in a child process."""

from dataclasses import dataclass

from tonttu.integration import Scope, values
from tonttu.kernel.home import Home
from tonttu.ports.speech import SpeechToText
from tonttu.voice.clients import Recogniser
from tonttu.voice.engine import Engine


@dataclass(frozen=True, slots=True)
class Settings:
    model: str = "openai/whisper-base"


SCHEMA = values.into(Settings, {"model": values.string})


def engine(home: Home, config: Settings) -> Engine:
    settings = {"model": config.model.strip(), "config_dir": str(home.config_dir)}
    return Engine("Whisper", f"{__name__}.worker", settings)


async def setup(scope: Scope, config: Settings) -> None:
    scope.provide(SpeechToText, Recogniser(await engine(scope.home, config).start(scope)))
