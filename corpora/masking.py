"""Taking what could harm somebody out of a chat, before any model sees it."""

import hashlib
import re
from collections import Counter
from functools import lru_cache

from corpora.dialogue import person

_LINK = re.compile(
    r"(?<![\w.@-])(?:(?P<scheme>[a-z][a-z0-9+]{1,19}://)(?:[^\s/]+@)?(?P<host>[^\s/?#]*)"
    r"|(?P<bare>[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\d+\.\d+\.\d+\.\d+)"
    r"(?=(?::\d+)?(?:[/#]\S|\?\S+=)))(?P<rest>\S*)",
    re.IGNORECASE,
)
# A payment address such as asha@okbank has no dot.
_ADDRESS = re.compile(
    r"(?<![\w.+%-])[\w.+%-]+@[^\W\d][\w-]*(?:\.[\w-]+)*|[\w.+%-]{1,64}@\d\w*\.\w+"
)
_DIGIT_GROUPS = re.compile(r"(?:\+|\()?\d+(?:(?:[^\S\n]|[().\u2010-\u2015/-]){1,3}\d+)*")
_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d\d(?:\d\d)?|\d{4}([./-])\d\d?\2\d\d?")
_RANGE = re.compile(r"\d\d?\.\d\d ?- ?\d\d?\.\d\d|(?:19|20)\d\d ?- ?20\d\d")
_IDENTIFIER = re.compile(r"(?<![\w-])(?:\d+ (?=\d)){0,8}[A-Za-z0-9_-]{8,}(?:(?<=\d) \d[\d-]*)*")
_CUE = re.compile(
    r"\b(?:otp|[mt]?pin|cvv|cvc|c[oó]digo|code|kode?|passcode|password|verif\w*|2fa)\b"
    r"|ओटीपी|कोड|पिन|код|رمز|验证码|驗證碼",
    re.IGNORECASE,
)
_SHORT_CODE = re.compile(r"(?<!\d)(?<!\d[:,])(?:\d(?:[ -]\d){3,}|\d{3,})(?!\d|[:,]\d)")
_PASSWORD = re.compile(
    r"(?:\b(?:pass(?:word|wort|wd|code|phrase)|pwd?|contraseña|senha|пароль)\b|पासवर्ड|密码|密碼)"
)
_STATED_PASSWORD = re.compile(
    rf"({_PASSWORD.pattern}[*_]?(?:\s+(?:is|hai)\b|\s*[:=-])(?:[*_:=>-]|\s+[^\w\s]+(?=\s)|\s)*+)"
    r"(?!(?:not|wrong|galat|kya|the|too|still)\b)(?:[\"“][^\"”\n]*[\"”]|\S+)",
    re.IGNORECASE,
)
_LIKE_PASSWORD = re.compile(r"(?<!\S)(?=\S*[^\W\d_])(?=\S*(?:\d|\w[@#$%&]))[^\s<]{6,}(?!\S)")
_BARE_CODE = re.compile(r"\W*\d{4,}\W*")
_DIGIT = re.compile(r"\d")
_NUMBER_DIGITS = 6
_NATIONAL_DIGITS = 9


def mask(text: str, previous: str, found: Counter[str]) -> str:
    """`previous` is the message before, which may ask for a code. `found` counts by kind."""

    def hidden(kind: str) -> str:
        found[kind] += 1
        return f"<{kind}>"

    def link(match: re.Match[str]) -> str:
        site = match["bare"] or match["scheme"] + match["host"]
        return f"{site}/{hidden('link')}" if match["rest"].strip("/.,!?)") else site + match["rest"]

    if "/" in text or "=" in text or "#" in text:
        text = _LINK.sub(link, text)
    if "@" in text:
        text = _ADDRESS.sub(lambda _: hidden("address"), text)
    if _speaks_of_password(text):
        text = _STATED_PASSWORD.sub(lambda match: match[1] + hidden("code"), text)
    if _speaks_of_password(text) or _speaks_of_password(previous):
        text = _LIKE_PASSWORD.sub(lambda _: hidden("code"), text)
    if not _DIGIT.search(text):
        return text
    text = _IDENTIFIER.sub(lambda m: hidden("id") if _is_identifier(m[0]) else m[0], text)
    text = _DIGIT_GROUPS.sub(lambda m: hidden("number") if _is_long_number(m[0]) else m[0], text)
    is_bare = _BARE_CODE.fullmatch(text)
    if _SHORT_CODE.search(text) and (is_bare or _CUE.search(text) or _CUE.search(previous)):
        text = _SHORT_CODE.sub(lambda _: hidden("code"), text)
    return text


@lru_cache(maxsize=4096)
def speaker_name(name: str) -> str:
    """A number or an address becomes `Contact` and four letters, the same in every export."""
    digits = "".join(str(int(character)) for character in name if character.isdecimal())
    if len(digits) <= _NUMBER_DIGITS and not _ADDRESS.search(name):
        return name
    identity = person(name) if "@" in name else digits[-_NATIONAL_DIGITS:]
    letters = (chr(ord("a") + byte % 26) for byte in hashlib.sha256(identity.encode()).digest()[:4])
    return "Contact " + "".join(letters).title()


@lru_cache(maxsize=2)  # This message, and the one before.
def _speaks_of_password(text: str) -> bool:
    lower = text.lower()
    is_quick_no = lower.isascii() and not ("pass" in lower or "pw" in lower or "senha" in lower)
    return not is_quick_no and bool(_PASSWORD.search(lower))


def _is_long_number(text: str) -> bool:
    """A date is none, even with an hour after it."""
    if (date := _DATE.match(text)) and _digits(text[date.end() :]) <= 4:
        return text[date.end() :][:1] not in ("", " ")
    return _digits(text) >= _NUMBER_DIGITS and not _RANGE.fullmatch(text)


def _is_identifier(text: str) -> bool:
    """Letters and digits, as in a passport's number, a tax number or a key."""
    return any(map(str.isalpha, text)) and _digits(text) >= (2 if len(text) >= 16 else 3)


def _digits(text: str) -> int:
    return len(_DIGIT.findall(text))
