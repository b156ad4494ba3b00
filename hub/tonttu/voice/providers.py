"""Finds whoever serves a stage of the pipeline, or says how to get one."""

from typing import TypeVar

from tonttu.kernel.ports import Port
from tonttu.kernel.scope import Scope
from tonttu.ports.control import Control
from tonttu.ports.dialog import Dialog
from tonttu.ports.speech import SpeechError, SpeechToText, TextToSpeech

T = TypeVar("T")

_STAGES: dict[object, str] = {
    SpeechToText: "speech recogniser",
    Dialog: "dialog",
    TextToSpeech: "speech synthesizer",
}


def provider(scope: Scope, port: Port[T]) -> T:
    if (found := scope.find(port)) is None:
        control = scope.find(Control)
        raise SpeechError(
            f"No {_STAGES[port]} is running.", control.advise(port) if control else ""
        )
    return found
