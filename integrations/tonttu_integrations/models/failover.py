"""Asking one model after another, and again after a pause, until one answers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from typing import TypeVar
from weakref import WeakKeyDictionary

from tonttu.integration import Caller, Scope
from tonttu.ports.chat import ImagesRefused, Meter, Model, ModelBusy, ModelError, Purpose, Usage

from .budgets import Budgets
from .ledger import Ledger

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 20.0
"""Someone is waiting for the answer. A server that wants longer fails the request."""
MAX_REST_SECONDS = 3600.0
SHUNNED_SECONDS = 60.0
"""So long a model that failed is asked last, or each step of a turn would wait for it again."""


@dataclass(frozen=True, slots=True)
class _Setback:
    cause: str
    shunned_until: float
    resting_until: float
    """The server has asked to be left alone until then."""


class Failover:
    def __init__(self, scope: Scope, ledger: Ledger, budgets: Budgets) -> None:
        self._scope = scope
        self._clock = scope.clock
        self._ledger = ledger
        self._budgets = budgets
        self._setbacks: WeakKeyDictionary[Model, _Setback] = WeakKeyDictionary()

    async def run(
        self,
        models: Sequence[Model],
        caller: Caller,
        purpose: Purpose,
        ask: Callable[[Model, Meter], Awaitable[T]],
        committed: Callable[[], bool] = lambda: False,
    ) -> T:
        """Once `committed`, some of an answer is out, and another cannot take its place."""
        if not models:
            raise ModelError(f"There is no model for {purpose}.", "Add one under llm.")
        failures: dict[Model, ModelError] = {}
        # Each model has its first try before any has a second.
        due = [(0.0, 0, one) for one in sorted(models, key=self._is_shunned)]
        while due:
            when, tries, model = due.pop(due.index(min(due, key=lambda one: one[0])))
            if (pause := when - self._clock.monotonic()) > 0:
                await self._clock.sleep(pause)
            try:
                self._budgets.admit(caller, purpose, model.info)
                rest = self._rest(model)
                if rest <= 0:
                    return await self._try(model, caller, purpose, ask)
                failures[model] = self._told_to_wait(model, rest)
            except ModelError as error:
                if committed():
                    raise
                failures[model] = error
                if not isinstance(error, ModelBusy) or tries >= model.info.retries:
                    continue
                backoff = FIRST_PAUSE_SECONDS * 2**tries
                rest = backoff if error.retry_after is None else error.retry_after
                tries += 1
            if rest <= MAX_PAUSE_SECONDS:
                due.append((self._clock.monotonic() + rest, tries, model))
            else:
                failures[model] = self._told_to_wait(model, rest)
        raise _joined([failures[one] for one in models])

    async def _try(
        self,
        model: Model,
        caller: Caller,
        purpose: Purpose,
        ask: Callable[[Model, Meter], Awaitable[T]],
    ) -> T:
        with self._scope.spans.open("model", model.info.id, caller, purpose=purpose) as span:

            def meter(usage: Usage) -> None:
                span.data["usage"] = asdict(usage)
                self._ledger.add(caller, purpose, model.info.id, usage)

            try:
                answer = await ask(model, meter)
            except ImagesRefused:
                raise
            except ModelError as error:
                wait = (error.retry_after or 0) if isinstance(error, ModelBusy) else 0
                now, rest = self._clock.monotonic(), min(wait, MAX_REST_SECONDS)
                self._setbacks[model] = _Setback(error.message, now + SHUNNED_SECONDS, now + rest)
                raise
        if self._rest(model) <= 0:
            self._setbacks.pop(model, None)
        return answer

    def _is_shunned(self, model: Model) -> bool:
        setback = self._setbacks.get(model)
        return setback is not None and self._clock.monotonic() < setback.shunned_until

    def _rest(self, model: Model) -> float:
        setback = self._setbacks.get(model)
        return setback.resting_until - self._clock.monotonic() if setback else 0

    def _told_to_wait(self, model: Model, seconds: float) -> ModelError:
        cause = self._setbacks[model].cause.rstrip(".")
        return ModelError(f"{cause}.", f"Ask again in {seconds:.0f} s.")


def _joined(failures: Sequence[ModelError]) -> ModelError:
    causes = list(dict.fromkeys(map(str, failures)))
    refused = any(isinstance(one, ImagesRefused) for one in failures)
    kind = ImagesRefused if refused else ModelError
    return failures[0] if len(causes) == 1 else kind(" ".join(causes))
