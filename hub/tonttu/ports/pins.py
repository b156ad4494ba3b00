"""Telling a spoken PIN from other words, so that it reaches no trace, history or model."""

import re
import unicodedata

MIN_DIGITS = 6
MAX_DIGITS = 12
CONCEALED = "******"

_ENGLISH = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {
    **{
        word: str(n) for words in (_ENGLISH, "零一二三四五六七八九") for n, word in enumerate(words)
    },
    "oh": "0",
    "〇": "0",
    "幺": "1",
    "两": "2",
}
_NAMES = ("pin", "口令")
_FILLERS = frozenset(
    ("my", "the", "is", "it", "s", "code", "number", "yes", "ok", "okay", "approve", "please")
) | frozenset("我的是密码碼好同意批准")
_TOKEN = re.compile(r"[0-9]+|[a-z]+|口令|\w")


def _tokens(text: str) -> list[str]:
    found = _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())
    return [_DIGITS.get(token, token) for token in found]


def digits_alone(text: str) -> str:
    """The digits of "1 2 3" or of "my PIN is one two three". Empty if more was said."""
    rest = [one for one in _tokens(text[:200]) if one not in _FILLERS and one not in _NAMES]
    return "".join(rest) if all(map(str.isdecimal, rest)) else ""


def names_pin(text: str) -> bool:
    """As in "open the door, my PIN is 123456"."""
    tokens = _tokens(text)
    runs = "".join(one if one.isdecimal() else " " for one in tokens).split()
    return any(one in _NAMES for one in tokens) and any(len(run) >= MIN_DIGITS for run in runs)


def concealed(text: str, digits: int = MIN_DIGITS) -> str:
    """For a record of what was heard. Fewer `digits` also hide the start of a PIN."""
    return CONCEALED if len(digits_alone(text)) >= digits or names_pin(text) else text
