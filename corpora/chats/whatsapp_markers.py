"""Telling what a person typed from what WhatsApp wrote in their name.

Its wording is translated, so most of it is known by its shape. None means that nothing was typed.
"""

import re
from pathlib import Path

_MARK = "\N{LEFT-TO-RIGHT MARK}"
_BRACKETED = re.compile(r"<([^<>\d=/\n]{2,60})>")
_ATTACHMENT = re.compile(rf"{_MARK}?(?P<file>.+\.\w{{1,5}}|.+\.) \((?P<label>[^()\d]+)\)")
_OWN_FILE_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
_ATTACHED = re.compile(
    r"attach|adjunt|anex|angehängt|joint|allegat|bijgevoegd|lampir|ekli|załącz|bifog|vedhæ|vedlag"
    r"|liit|příloh|přilož|csatol|atașat|đính kèm|добавлен|прикреп|вкладен|συνημ|مرفق|پیوست|מצורף"
    r"|अटैच|संलग्न|সংযুক্ত|แนบ|附|添付|첨부",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(
    r"(?i).+\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|json|zip|rar|apk|epub|vcf|ics|html?"
    r"|pages|numbers|jpe?g|png|heic|mp[34]|mov)(?: •.*)?|.+ • .*\u200e.*"
)

# Deletions and missed calls have no shape of their own on Android.
_WORDED = frozenset(Path(__file__).with_name("whatsapp_notices.txt").read_text("utf-8").split("\n"))


def on_android(body: str, _marked: bool) -> str | None:
    if (words := body.strip(f" .。।\n{_MARK}\u200f").lower()) and words in _WORDED:
        return None
    body = body.rstrip()
    if body.endswith(">"):
        text, _, edited = body.rpartition(" <")
        body = text if text and _is_marker(f"<{edited}") else body
    first, _, caption = body.partition("\n")
    if _is_marker(first):
        return caption or None
    if first.endswith(")") and (attachment := _ATTACHMENT.fullmatch(first)):
        file, label = attachment.groups()
        if _OWN_FILE_NAME.match(file) or _ATTACHED.search(label):
            # A document's title follows as if it were a caption.
            return None if caption in ("", file, file.rpartition(".")[0]) else caption
    return body


def on_ios(body: str, marked: bool) -> str | None:
    """All that WhatsApp writes follows a mark. A mark before the header announces media."""
    if body.startswith(_MARK):
        return None
    text, mark, last = body.rstrip().rpartition(_MARK)
    if mark and _is_marker(last):
        body = text
        text, mark, last = body.rpartition(_MARK)
    if not mark or not (marked or (last.startswith("<") and last.rstrip().endswith(">"))):
        return body
    return None if _FILE_NAME.fullmatch(text.rstrip()) and "://" not in text else text


def _is_marker(text: str) -> bool:
    """A sentence in angle brackets, unlike `<3`, `<br>`, `<big sigh>` or `<Your Name>`."""
    if not (match := _BRACKETED.fullmatch(text.strip(f"{_MARK}\u200f"))):
        return False
    words = match[1].split()
    if words and words[0].lower() == words[0].upper():  # A script without capitals.
        return words[0][0].isalpha()
    return len(words) > 1 and words[0][0].isupper() and words[-1][0].islower()
