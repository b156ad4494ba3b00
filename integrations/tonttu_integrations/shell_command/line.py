"""From a command as it is written to a program's arguments. No shell is involved."""

import re
import shlex
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import voluptuous as vol

from tonttu.automation.templates.pieces import Pieces
from tonttu.integration import InvalidCall, Scope

# No argument can hold this character, so it stands for a value while the line is divided.
_VALUE = "\0"
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", re.DOTALL)
_SHELL_SYNTAX = re.compile(r"[|;<>`$*]+|&&|(?<!\S)[&~]|&(?!\S)")
_SHELLS = ("sh", "ash", "bash", "dash", "fish", "ksh", "zsh")


class CommandLine:
    """One line, divided at spaces and quotes as a shell would; or a list, one item an argument."""

    def __init__(self, written: Any) -> None:
        self._is_list = isinstance(written, list)
        self._parts = [Pieces(one) for one in (written if self._is_list else [written])]
        outline = [_VALUE.join(part.outline) for part in self._parts]
        if not self._is_list and (found := _SHELL_SYNTAX.search(_QUOTED.sub("_", outline[0]))):
            raise vol.Invalid(
                f"'{found[0]}' needs a shell, and there is none. Put the command into a script "
                "and run that, or put quotes around what is meant as text"
            )
        try:
            self._words(outline)
        except ValueError as error:
            raise vol.Invalid(str(error)) from None

    def arguments(self, scope: Scope, variables: Mapping[str, Any]) -> list[str]:
        given: list[str] = []

        def set_aside(_: str, value: str) -> str:
            given.append(value)
            return _VALUE

        try:
            words = self._words([part.render(scope, variables, set_aside) for part in self._parts])
        except ValueError as error:
            raise InvalidCall(f"The command cannot be run: {error}.") from None
        in_order = iter(given)
        return [re.sub(_VALUE, lambda _: next(in_order), word) for word in words]

    def _words(self, texts: list[str]) -> list[str]:
        try:
            words = texts if self._is_list else shlex.split(texts[0])
        except ValueError:
            raise ValueError("a quotation mark is not closed") from None
        if not words or not words[0] or _VALUE in words[0]:
            raise ValueError("it must start with a program's name, which cannot be a template")
        shell = next((n for n, word in enumerate(words) if PurePath(word).name in _SHELLS), None)
        # A shell's first word after its options is code, or the file that holds the code.
        if shell is not None and _VALUE in _script(words[shell + 1 :]):
            raise ValueError(
                f"{words[shell]} would run a template's value as code. Pass it as an argument "
                """instead: sh -c 'echo "$1"' sh {{ value }}"""
            )
        return words


def _script(words: list[str]) -> str:
    """A shell's options, and what it runs."""
    for number, word in enumerate(words):
        is_option = word.startswith(("-", "+")) or (number and words[number - 1].endswith("o"))
        if not is_option:
            return " ".join(words[: number + 1])
    return " ".join(words)
