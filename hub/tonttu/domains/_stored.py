"""What the helpers share: a key in the YAML, a name, and a value that outlives the process."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from tonttu.config import values
from tonttu.kernel.core import Phase
from tonttu.kernel.entity import Entity
from tonttu.kernel.explain import Fields
from tonttu.kernel.scope import Scope

T = TypeVar("T")


def helper_fields(own: Mapping[Any, Any]) -> Fields:
    return Fields({"name": values.string, "icon": values.string, **own})


class Helper(Entity):
    """The one entity of an instance, named by its key."""

    def __init__(self, scope: Scope, config: Mapping[str, Any]) -> None:
        self.scope = scope
        self.config = config
        self.unique_id = self.suggested_id = scope.id
        self.name = config.get("name")
        self.icon = config.get("icon")

    def capabilities(self) -> dict[str, Any]:
        return {"editable": False}


class Stored(Helper, Generic[T]):
    """A helper that holds one JSON value.

    `initial` applies when the hub starts, and not on a reload. Otherwise only `keep` replaces what
    is stored, so a helper whose YAML was wrong or absent for a while comes back as it was.
    """

    value: T

    def __init__(self, scope: Scope, config: Mapping[str, Any]) -> None:
        super().__init__(scope, config)
        self._store = scope.store()
        initial = self.initial()
        if scope.id not in self._store or (initial is not None and scope.phase is Phase.STARTING):
            self._store.put(scope.id, self.fit(initial))
        self.value = self.fit(self._store.get(scope.id))

    def initial(self) -> T | None:
        return self.config.get("initial")

    @abstractmethod
    def fit(self, kept: T | None) -> T:
        """The nearest value that the present settings allow, or with None the default."""

    @property
    def state(self) -> str | None:
        return None if self.value is None else str(self.value)

    def keep(self, value: T) -> None:
        self.value = value
        self._store.put(self.scope.id, value)
        self.write()
