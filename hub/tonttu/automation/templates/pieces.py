"""A template whose result tells the author's own text from the values that were put into it.

A command or an address is built from it, so that a value cannot pass for their syntax.
"""

import secrets
from collections.abc import Callable
from typing import Any

import voluptuous as vol

from tonttu.automation.templates.data import template
from tonttu.automation.templates.source import Template, Variables
from tonttu.config.values import described
from tonttu.kernel.scope import Scope

Escape = Callable[[str, str], str]
"""From the result so far and a value, to how that value is written there."""

# Text that these produce is neither plainly the author's nor plainly a value.
_CAPTURING = ("endset", "macro", "filter", "call", "include", "block", "extends")


class Pieces:
    __slots__ = ("_mark", "_template", "outline")

    def __init__(self, value: Any) -> None:
        self._template = template(value)
        self._mark = secrets.token_hex(16)
        self.outline = [self._template.source]
        """The author's text, divided where a value stands, with every branch of an `if`."""
        if not self._template.is_static:
            self._template = Template(self._marked(self._template.source))

    def _marked(self, source: str) -> str:
        import jinja2

        marked, self.outline, starts_block = [], [""], False
        for _, kind, text in jinja2.Environment().lex(source):
            if kind == "name" and starts_block and text in _CAPTURING:
                raise vol.Invalid(f"'{{% {text} %}}' cannot be used here; pass its result as data")
            if kind != "whitespace":
                starts_block = kind == "block_begin"
            if kind == "data":
                self.outline[-1] += text
            elif kind == "variable_begin":
                self.outline.append("")
                text = self._mark + text
            elif kind == "variable_end":
                text += self._mark
            marked.append(text)
        return "".join(marked)

    def render(self, scope: Scope, variables: Variables, escape: Escape) -> str:
        result = ""
        for number, piece in enumerate(self._template.text(scope, variables).split(self._mark)):
            result += escape(result, piece) if number % 2 else piece
        return result.strip()


@described(type="string")
def pieces(value: Any) -> Pieces:
    return Pieces(value)
