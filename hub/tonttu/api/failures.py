"""How each kind of error reaches a client, over HTTP and over the websocket."""

from tonttu.automation.templates import TemplateError
from tonttu.kernel.errors import (
    Denied,
    InvalidCall,
    NotFound,
    NotReady,
    StorageError,
    TonttuError,
    UnknownAction,
)

_KINDS: tuple[tuple[type[TonttuError], int, str], ...] = (
    (Denied, 403, "unauthorized"),
    (NotFound, 404, "not_found"),
    (UnknownAction, 400, "not_found"),
    (InvalidCall, 400, "invalid_format"),
    (TemplateError, 400, "template_error"),
    (StorageError, 507, "home_assistant_error"),
    (NotReady, 503, "home_assistant_error"),
    (TonttuError, 400, "home_assistant_error"),
)


def classify(error: TonttuError) -> tuple[int, str]:
    """The HTTP status, and the websocket's error code."""
    return next((status, code) for kind, status, code in _KINDS if isinstance(error, kind))
