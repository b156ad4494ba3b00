"""Home Assistant's functions, filters and tests. Each module lists its own."""

from typing import Any

import jinja2

from tonttu.automation.templates.library import home, lists, numbers, places, text, times

_MODULES = (home, lists, numbers, places, text, times)


def library(environment: jinja2.Environment) -> tuple[dict[str, Any], ...]:
    """Functions, filters and tests. What a module lists under `BOTH` is function and filter."""

    def gathered(*tables: str) -> dict[str, Any]:
        found = (getattr(module, table) for module in _MODULES for table in tables)
        return {name: one for table in found for name, one in table.items()}

    extremes = {name: numbers.extreme(environment, name) for name in ("min", "max")}
    return gathered("BOTH", "FUNCTIONS") | extremes, gathered("BOTH", "FILTERS"), gathered("TESTS")
