"""From source to a function: finds unknown names, and builds the limits into the code."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.loaders import split_template_path
from jinja2.visitor import NodeTransformer

from tonttu.automation.templates import limits
from tonttu.automation.templates.rendering import UNKNOWN_NAME, TemplateError, current
from tonttu.automation.templates.sandbox import Sandbox
from tonttu.kernel.names import did_you_mean

MACRO_FOLDER = "custom_templates"
MAX_MACRO_FILE_BYTES = 1024 * 1024

_NAMED_IN_ARGUMENT = {
    "map": ("filter", 0),
    **dict.fromkeys(("select", "reject"), ("test", 0)),
    **dict.fromkeys(("selectattr", "rejectattr"), ("test", 1)),
}
# No template can spell these names.
_GUARDS = {"<loop>": limits.ticking, "<literal>": limits.made, "<concat>": limits.joined}


class _AddLimits(NodeTransformer):
    @staticmethod
    def _through(guard: str, node: nodes.Node) -> nodes.Filter:
        return nodes.Filter(node, guard, [], [], None, None, lineno=node.lineno)

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = self._through("<loop>", node.iter)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return self._through("<concat>", nodes.List(node.nodes, lineno=node.lineno))

    def visit_List(self, node: nodes.List | nodes.Tuple | nodes.Dict) -> nodes.Node:
        self.generic_visit(node)
        constant = all(isinstance(item, nodes.Const) for item in node.items)
        is_target = getattr(node, "ctx", "load") != "load"
        return node if constant or is_target else self._through("<literal>", node)

    visit_Tuple = visit_Dict = visit_List


class _MacroFiles(jinja2.BaseLoader):
    """A file is read when it is first imported, and again once it has changed."""

    def get_source(self, _: jinja2.Environment, name: str) -> tuple[str, str, Callable[[], bool]]:
        path = Path(name)
        if path.suffix != ".jinja" or not path.is_file():
            raise TemplateError(f"There is no file {path.name} in {MACRO_FOLDER}/.")
        facts = path.stat()
        if facts.st_size > MAX_MACRO_FILE_BYTES:
            raise TemplateError(f"{path.name} is over {MAX_MACRO_FILE_BYTES >> 20} MiB.")

        def unchanged() -> bool:
            return path.is_file() and path.stat().st_mtime_ns == facts.st_mtime_ns

        return path.read_text("utf-8-sig"), name, unchanged


class _Environment(Sandbox):
    def __init__(self) -> None:
        super().__init__(_MacroFiles())
        self.filters.update(_GUARDS)

    def join_path(self, template: str, parent: str) -> str:
        folder = current.get().scope.home.config_dir / MACRO_FOLDER
        return str(folder.joinpath(*split_template_path(template)))

    def _generate(self, source: nodes.Template, *args: Any, **kwargs: Any) -> str:
        """Jinja's hook between parsing and writing code, so macro files get the limits too."""
        return super()._generate(_AddLimits().visit(source).set_environment(self), *args, **kwargs)


_environment = cache(_Environment)


def compile_source(source: str) -> tuple[Callable[[Mapping[str, Any]], str], str | None]:
    """The function, and a complaint about a name that will fail if its branch is ever taken."""
    environment, doubt = _environment(), None
    try:
        tree = environment.parse(source)
        doubt = _unknown_name(tree, environment)
        code = environment.compile(tree, name="template")
    except jinja2.TemplateSyntaxError as error:
        if doubt:
            raise TemplateError(doubt) from None
        line = f" (its line {error.lineno})" if "\n" in source else ""
        message = str(error.message).rstrip(".")
        raise TemplateError(f"The template is not valid{line}: {message}.") from None
    except (RecursionError, MemoryError):
        raise TemplateError("The template is nested too deeply.") from None
    except (SyntaxError, ValueError) as error:
        raise TemplateError(f"The template is not valid: {error.args[0]}.") from None
    compiled = environment.template_class.from_code(environment, code, {})

    def run(variables: Any) -> str:
        context = environment.context_class(environment, variables, None, compiled.blocks)
        return limits.joined(compiled.root_render_func(context))

    return run, doubt


def _unknown_name(tree: nodes.Template, environment: jinja2.Environment) -> str | None:
    known: dict[str, Collection[str]] = {
        "filter": environment.filters,
        "test": environment.tests,
        "function": {*environment.globals, *_defined_names(tree)},
    }
    for kind, name in _used_names(tree):
        if name not in known[kind]:
            other = next((one for one in known if name in known[one]), None)
            hint = f" It is a {other}." if other else did_you_mean(name, known[kind])
            return f"{UNKNOWN_NAME} {kind} '{name}'.{hint}"
    return None


def _defined_names(tree: nodes.Template) -> Iterator[str]:
    yield from ("caller", "loop", "super")
    yield from (node.name for node in tree.find_all(nodes.Name) if node.ctx != "load")
    yield from (node.name for node in tree.find_all(nodes.Macro))
    for node in tree.find_all(nodes.FromImport):
        yield from (name if isinstance(name, str) else name[1] for name in node.names)


def _used_names(tree: nodes.Template) -> Iterator[tuple[str, str]]:
    node: nodes.Node
    for node in tree.find_all((nodes.Filter, nodes.Test, nodes.Call)):
        if isinstance(node, nodes.Test):
            yield "test", node.name
        elif isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name):
            yield "function", node.node.name
        elif isinstance(node, nodes.Filter):
            yield "filter", node.name
            if node.name in _NAMED_IN_ARGUMENT:
                kind, position = _NAMED_IN_ARGUMENT[node.name]
                for argument in node.args[position : position + 1]:
                    if isinstance(argument, nodes.Const):
                        yield kind, str(argument.value)
