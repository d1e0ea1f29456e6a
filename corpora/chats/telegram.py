"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterable
from itertools import chain
from typing import IO, Any

from corpora.chats.json_streams import iso_seconds, items, laid_out_by
from corpora.reading import WHOLE, Reading

ACCOUNT_KEYS = frozenset({"chats", "left_chats", "personal_information", "frequent_contacts"})
_NO_CONVERSATIONS = ("saved_messages", "bot_chat", "verification_codes")
_LOGIN_SERVICE = 777000


def read_chat(stream: IO[bytes], prefix: str, reading: Reading) -> None:
    with laid_out_by("Telegram"):
        _read(items(stream, "messages"), prefix + WHOLE, reading)


def read_account(stream: IO[bytes], prefix: str, reading: Reading) -> None:
    chats = chain.from_iterable(items(stream, f"{key}.list") for key in ("chats", "left_chats"))
    with laid_out_by("Telegram"):
        for number, chat in enumerate(chats, start=1):
            if chat.get("type") in _NO_CONVERSATIONS or chat.get("id") == _LOGIN_SERVICE:
                reading.dropped["notes, or a chat with a bot"] += len(chat.get("messages", ()))
            else:
                _read(chat.get("messages", ()), f"{prefix}{number}", reading)


def _read(messages: Iterable[Any], chat: str, reading: Reading) -> None:
    members = reading.members["telegram"]
    for message in messages:
        if message["type"] != "message":
            reading.dropped["notice"] += 1
        elif "forwarded_from" in message or "via_bot" in message:
            reading.dropped["someone else's words"] += 1
        else:
            speaker = members.name(message.get("from_id"), message.get("from") or "")
            exact = message.get("date_unixtime")
            time = int(exact) if exact else iso_seconds(message.get("date", ""))
            reading.add(chat, speaker, _plain(message.get("text") or ""), time=time)


def _plain(text: str | list[Any]) -> str:
    if isinstance(text, str):
        return text
    return "".join(part if isinstance(part, str) else part["text"] for part in text)
