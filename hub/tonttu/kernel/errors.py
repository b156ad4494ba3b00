"""The one exception tree. A message names the cause; a cure says what to do about it."""


class TonttuError(Exception):
    """Something that a user can be told about as it stands."""

    def __init__(self, message: str, cure: str = "") -> None:
        super().__init__(f"{message} {cure}".strip())
        self.message = message
        self.cure = cure


class NotReady(TonttuError):
    """A passing fault, such as a device that is off. The supervisor tries again."""


class BadSetting(TonttuError):
    """A fault that only the user can mend. The supervisor waits for the next reload."""


class StorageError(TonttuError):
    """The database cannot be opened or written."""


class NotFound(TonttuError):
    """There is no such entity, record or subscription."""


class ActionError(TonttuError):
    """An action did not do what was asked."""


class UnknownAction(ActionError):
    """No action has that name."""


class InvalidCall(ActionError):
    """The data does not fit the action, or its target."""


class InvalidFields(InvalidCall):
    """The data does not fit the action's schema, whatever state the home is in."""


class Denied(ActionError):
    """The caller may not do this."""


class NeedsApproval(Denied):
    """The action is dangerous, and the caller may not do it on their own word."""

    request_id: str | None = None
    """The request that now waits for an adult, if one could be made."""
