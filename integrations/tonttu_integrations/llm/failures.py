"""Why a request failed, in plain words, and whether another try can help."""

import math
import re
import socket
import ssl
from collections.abc import Iterator
from email.utils import parsedate_to_datetime

import httpx2
import openai

from tonttu.ports.chat import ImagesRefused, ModelBusy, ModelError

from .reply import complaint
from .settings import Settings

CHECK_URL = "Check its base_url, which often ends in /v1."

_ABOUT_IMAGES = re.compile(r"image|\bvision|multi-?modal|\bVLM", re.IGNORECASE)
_ABOUT_TOOLS = re.compile(r"tool|function.call", re.IGNORECASE)
_UNSUPPORTED = re.compile(r"support|requires", re.IGNORECASE)
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")


def broke_off(settings: Settings) -> ModelError:
    return ModelBusy(f"{settings.server} broke off its answer.", "Ask again.", retry_after=0)


def explain(error: Exception, settings: Settings, now: float, images: bool = False) -> ModelError:
    if isinstance(error, openai.APIStatusError):
        return _refusal(error, settings, now, images)
    server = settings.server
    for cause in reversed(list(_causes(error))):
        match cause:
            case httpx2.ReadTimeout():
                seconds = settings.timeout.total_seconds()
                return ModelError(f"{server} was silent for {seconds:g} s.", "Raise its timeout.")
            case socket.gaierror():
                cure = "Check its base_url, and this machine's network."
                return ModelError(f"{server} cannot be reached: its name is not known.", cure)
            case ssl.SSLCertVerificationError():
                cure = "Check this machine's clock, or name your own authority in SSL_CERT_FILE."
                return ModelError(f"{server} has a certificate that is not trusted.", cure)
            case httpx2.ConnectTimeout():
                cure = "Check its base_url and any firewall. For a proxy, set HTTPS_PROXY."
                return ModelError(f"{server} cannot be reached: nothing answers.", cure)
            case ssl.SSLError() if getattr(cause, "reason", None) in _NOT_TLS:
                return ModelError(f"{server} does not speak HTTPS.", "Try http:// in its base_url.")
    if isinstance(error, openai.APIConnectionError):
        # At once, since it may only be that a connection which was kept warm has gone stale.
        cure = "See that it is running, and check its base_url."
        return ModelBusy(f"{server} cannot be reached.", cure, retry_after=0)
    return broke_off(settings)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _refusal(
    error: openai.APIStatusError, settings: Settings, now: float, images: bool
) -> ModelError:
    server, status, said = settings.server, error.status_code, complaint(error.body)
    answered = f"{server} answered {status}: {said}"
    if status == 401:
        return ModelError(f"{server} refused the key.", "Check its api_key.")
    if status == 402 or error.code == "insufficient_quota":
        return ModelError(f"{server} says that the account has no credit left.", "Top it up.")
    if _ABOUT_TOOLS.search(said) and _UNSUPPORTED.search(said):
        return ModelError(answered, "If the model cannot call tools, set 'tool_calls: text'.")
    # Many say only that the content is not a string.
    if images and status != 429 and (status in (400, 413, 415, 422) or _ABOUT_IMAGES.search(said)):
        return ImagesRefused(answered)
    if status in (404, 405):
        missing = f"{server} knows no such address, or no model '{settings.name}'."
        return ModelError(missing, f"{CHECK_URL} Then check the model's name.")
    if status in (408, 409, 429) or status >= 500:
        wait = _retry_after(error.response.headers.get("Retry-After", ""), now)
        return ModelBusy(answered, retry_after=wait)
    return ModelError(answered)


def _retry_after(header: str, now: float) -> float | None:
    """It holds seconds, or a date."""
    try:
        seconds = float(header)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header).timestamp() - now
        except (ValueError, OverflowError):
            return None
    return seconds if 0 <= seconds < math.inf else None
