"""Argon2. Each function takes a good part of a second, so the hub runs it in a thread."""

import unicodedata

import argon2

from tonttu.kernel.errors import InvalidCall
from tonttu.ports.pins import MAX_DIGITS, MIN_DIGITS

MIN_LENGTH = 8
MAX_LENGTH = 1024


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidCall(f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters.")
    return argon2.PasswordHasher().hash(_normal(password))


def hash_pin(pin: str) -> str:
    digits = _normal(pin).strip()
    if not (digits.isascii() and digits.isdecimal() and MIN_DIGITS <= len(digits) <= MAX_DIGITS):
        raise InvalidCall(f"A PIN has {MIN_DIGITS} to {MAX_DIGITS} digits, and nothing else.")
    return argon2.PasswordHasher().hash(digits)


def verify_password(digest: str | None, password: str) -> bool:
    hasher = argon2.PasswordHasher()
    if digest is None:
        hasher.hash(password)  # take as long, so that the time does not tell who lives here
        return False
    try:
        return hasher.verify(digest, _normal(password))
    except argon2.exceptions.VerificationError:
        return False


def _normal(password: str) -> str:
    """Keyboards differ in how they spell an accent, and a Chinese one types wide letters."""
    return unicodedata.normalize("NFKC", password)
